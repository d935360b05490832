"""Prints the seconds of one run on a DataFrame, and of the same run on a table that is in the cache already."""

import json
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import wescatter
from wescatter_client.table_file import write_table


def seconds_of(stream: Any) -> float:
    started = time.perf_counter()
    wescatter.run(stream, target="label", learner="linear", batch_size=10_000)
    return time.perf_counter() - started


rows, path = int(sys.argv[1]), Path(sys.argv[2])
frame = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 28))).add_prefix("x")
frame["label"] = frame.x0 + frame.x1 > 0
write_table(path, frame, None, "label", set())
seconds_of(path)
passed, cached = zip(*[(seconds_of(frame), seconds_of(path)) for _ in range(3)])
print(json.dumps({"passed": median(passed), "cached": median(cached)}))
