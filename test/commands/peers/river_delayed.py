"""Prints what River's tree predicts for each row under progressive_val_score: null until it has learned a row.

The delay is a number of rows, or "known" for the file's label times.
"""

import csv
import json
import sys
from datetime import datetime

import numpy
from river import evaluate, metrics, tree


class Row(dict):
    """Features, with the times kept out of the tree's sight."""


class Recording(tree.HoeffdingTreeClassifier):
    predictions = []

    def predict_one(self, x):
        shares = self.predict_proba_one(x)
        # Scores reach wescatter as float32, and of equal ones the first class wins.
        self.predictions.append(max(sorted(shares), key=lambda label: numpy.float32(shares[label])) if shares else None)
        return self.predictions[-1]


def example(cells):
    row = Row(enumerate(float(numpy.float32(cell)) for cell in cells[2:-1]))
    row.at, row.known = map(datetime.fromisoformat, cells[:2])
    return row, int(cells[-1])


with open(sys.argv[1], encoding="utf-8") as file:
    examples = [example(cells) for cells in list(csv.reader(file))[1:]]

by_time = {"moment": lambda row: row.at, "delay": lambda row, _: row.known - row.at}
timing = by_time if sys.argv[2] == "known" else {"delay": int(sys.argv[2])}
evaluate.progressive_val_score(examples, Recording(), metrics.Accuracy(), **timing)
print(json.dumps(Recording.predictions))
