format: 1
title: "Scarce labels: the first 20,000 rows of six real streams"
streams:
  - { source: electricity, limit: 20000 }
  - { source: covtype, limit: 20000 }
  - letter
  - magic
  - { source: adult, limit: 20000 }
  - { source: shuttle, limit: 20000 }
learners:
  - boost
  - { name: boost, alias: boost-coverage, set: { query: coverage } }
  - sleade
  - arf
  - srp
  - wescatternet
  - dsesal
labels: [1%, 5%, 10%]
batch-size: 200
seeds: 3
