"""Times a learner of bench/suites/bridge.ts without wescatter, on rows that are already in memory.

Arguments: the learner's file and class, an .npz of features and labels, the batch size and the label budget.
"""

import json
import runpy
import sys
import time
from types import SimpleNamespace

import numpy as np
import wescatter


def main(script: str, name: str, path: str, batch_size: str, budget: str) -> None:
    stored = np.load(path)
    features, labels = stored["features"], stored["labels"]
    schema = wescatter.Schema([str(label) for label in range(labels.max() + 1)], [])
    learner = runpy.run_path(script)[name](schema, {}, 1)
    random = np.random.default_rng(1)
    correct = tested = 0
    started = time.perf_counter()
    for index, start in enumerate(range(0, len(labels), int(batch_size))):
        batch = wescatter.Batch(index, features[start : start + int(batch_size)], schema)
        actual = labels[start : start + batch.rows]
        if index > 0:
            correct += int((learner.predict(batch).argmax(axis=1) == actual).sum())
            tested += batch.rows
        count = int(float(budget) * batch.rows)
        rows = np.arange(count) if count == batch.rows else np.sort(random.choice(batch.rows, count, replace=False))
        learner.learn(batch, SimpleNamespace(draw=lambda: (rows, actual[rows])))
    print(json.dumps({"seconds": time.perf_counter() - started, "accuracy": correct / tested}))


if __name__ == "__main__":
    main(*sys.argv[1:])
