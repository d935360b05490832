"""Prints scikit-learn's metrics of a predictions file: of all scored rows, and then of each window."""

import csv
import json
import sys

from sklearn import metrics

path, size, positive = sys.argv[1], int(sys.argv[2]), sys.argv[3]
with open(path, encoding="utf-8") as file:
    scored = [row for row in csv.DictReader(file) if row["predicted"] and row["actual"]]


def figures(rows):
    actual, predicted = ([row[column] for row in rows] for column in ("actual", "predicted"))
    is_positive = [label == positive for label in actual]
    scores = [float(row[f"score_{positive}"]) for row in rows]
    of_positive = {"pos_label": positive, "zero_division": 0}
    return {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "balancedAccuracy": metrics.balanced_accuracy_score(actual, predicted),
        "macroF1": metrics.f1_score(actual, predicted, average="macro"),
        "kappa": metrics.cohen_kappa_score(actual, predicted),
        "precision": metrics.precision_score(actual, predicted, **of_positive),
        "positiveRecall": metrics.recall_score(actual, predicted, **of_positive),
        "f1": metrics.f1_score(actual, predicted, **of_positive),
        "rocAuc": metrics.roc_auc_score(is_positive, scores),
        "prAuc": metrics.average_precision_score(is_positive, scores),
    }


windows = [scored[start : start + size] for start in range(0, len(scored), size)]
print(json.dumps([figures(rows) for rows in [scored, *windows]]))
