"""Prints scikit-learn's log loss, Brier score and calibration error of a predictions file."""

import csv
import json
import sys

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

with open(sys.argv[1], encoding="utf-8") as file:
    rows = [row for row in csv.DictReader(file) if row["predicted"] and row["actual"]]
classes = sorted(name.removeprefix("score_") for name in rows[0] if name.startswith("score_"))
actual = np.array([classes.index(row["actual"]) for row in rows])
scores = np.array([[float(row[f"score_{name}"]) for name in classes] for row in rows])
judged = np.ones_like(actual) if len(classes) == 2 else scores.argmax(axis=1)
claimed = scores[np.arange(len(rows)), judged]
observed, predicted = calibration_curve(actual == judged, claimed, n_bins=10)
counts = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], claimed))
figures = {
    "logLoss": log_loss(actual, scores),
    "brier": brier_score_loss(actual, scores),
    "calibrationError": np.average(abs(observed - predicted), weights=counts[counts > 0]),
}
print(json.dumps(figures))
