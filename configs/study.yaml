# A complete study of the kind that a paper reports. docs/guide/study.md takes it to a compiled PDF.
format: 1
title: "Learning from few, delayed labels on six streams"
streams:
  - { source: electricity, alias: Electricity }
  - { source: adult, alias: Adult }
  - { source: magic, alias: MAGIC }
  - { source: shuttle, alias: Shuttle }
  - { source: "sea:rows=40000", alias: SEA }
  - { source: "agrawal:rows=40000", alias: Agrawal }
learners:
  # A learner of your own. The path is relative to this file.
  - { name: ../examples/centroids.mjs, alias: centroids }
  - wescatternet
  - boost
  - { name: hoeffding-tree, alias: HT }
  - linear
  # What all labels would give. It is shown, but not ranked.
  - { name: boost, alias: boost-all, set: { labels: 100% } }
reference: [boost-all]
labels: [2%, 10%, 25%]
batch-size: 500
warmup: 500
delay: 1000rows
# Built-in learners bring their own candidates, and `sweep` gives those of yours.
tune: 20%
sweep:
  centroids.keep: [0.5, 0.9, 1]
window: 1000
seeds: 5
