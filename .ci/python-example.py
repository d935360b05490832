"""Runs the manual's Python call with the installed package, and fails unless the command line gives the same figures."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import wescatter
from river import tree


class Mine:
    """Predicts the class whose mean amount is nearest."""

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.sums = np.zeros(len(schema.classes))
        self.counts = np.zeros(len(schema.classes))

    def predict(self, batch: wescatter.Batch) -> np.ndarray:
        nearness = 1 / (1 + np.abs(batch.features[:, :1] - self.sums / self.counts.clip(1)))
        return nearness / nearness.sum(axis=1, keepdims=True)

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> None:
        rows, labels = oracle.draw()
        np.add.at(self.sums, labels, batch.features[rows, 0])
        np.add.at(self.counts, labels, 1)


def payments(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    amount = random.lognormal(3, 1, rows).round(2)
    channel = random.choice(["shop", "web", "phone"], rows)
    risk = np.log(amount) + (channel == "web") + random.normal(0, 0.5, rows)
    return pd.DataFrame({"amount": amount, "channel": channel, "fraud": (risk > 4).astype(int)})


def main() -> None:
    assert wescatter.__file__.startswith(sys.prefix), f"{wescatter.__file__} is not the installed package"
    frame = payments(3000)
    learners = ["boost", "arf", Mine, tree.HoeffdingTreeClassifier()]
    result = wescatter.compare(frame, target="fraud", learners=learners, labels=["1%", "5%"], seeds=5)

    frame.to_csv("payments.csv", index=False)
    names = f"boost,arf,mine=exec:python '{__file__}' serve,py:river.tree.HoeffdingTreeClassifier"
    flags = ["--target", "fraud", "--learners", names, "--labels", "1%,5%", "--seeds", "5", "--json"]
    printed = subprocess.run(["wescatter", "compare", "payments.csv", *flags], check=True, stdout=subprocess.PIPE)
    summaries = [run["summary"] for run in json.loads(printed.stdout)["runs"]]

    assert len(summaries) >= 40
    for column, field in [("accuracy", "accuracy"), ("roc_auc", "rocAuc")]:
        np.testing.assert_array_equal(result.runs[column], [summary[field] for summary in summaries], err_msg=column)
    print(f"Python and the command line agree on {len(summaries)} runs.")


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        wescatter.serve(Mine)
    else:
        main()
