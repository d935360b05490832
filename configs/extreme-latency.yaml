format: 1
title: "Extreme verification latency: labels for the first 5% of the rows, and none after"
streams: [1cht, 1csurr, 2cdt, 4cr, 4cre-v1, gears-2c-2d, mg-2c-2d, keystroke]
learners: [boost, cluster-tracking, scargc, amanda]
warmup: 5%
labels: 0
seeds: 1
