"""Drives `py:` learners as the bridge does, and prints what the suite that is named has found."""

import json
import sys
from types import SimpleNamespace

import numpy as np
from wescatter import Batch, Schema
from wescatter_classifier import find_class, learner_class

# The numbers of classes and categories in each batch. The category decides the class.
GROWING = [(1, 0), (1, 1), (2, 2), (2, 3), (3, 3), *[(4, 5)] * 5]
TREE = "river.tree.HoeffdingTreeClassifier(grace_period=20)"
BINARY = "river.linear_model.PAClassifier()"
SUITES = {
    "river": [
        ("river.tree.HoeffdingTreeClassifier", {"standardize": True}),
        ("river.linear_model.PAClassifier", {}),
        ("river.naive_bayes.BernoulliNB", {}),
        ("river.ensemble.BaggingClassifier", {"model": TREE, "n_models": 2}),
        ("river.ensemble.VotingClassifier", {"models": f"[{TREE},{BINARY},{BINARY}]"}),
    ],
    "sklearn": [
        ("sklearn.linear_model.SGDClassifier", {"average": True}),
        ("sklearn.linear_model.Perceptron", {}),
        ("sklearn.naive_bayes.GaussianNB", {}),
        ("sklearn.naive_bayes.MultinomialNB", {}),
        ("sklearn.neural_network.MLPClassifier", {"batch_size": 5, "learning_rate_init": 0.02}),
        ("sklearn.multiclass.OneVsRestClassifier", {"estimator": "sklearn.linear_model.Perceptron()"}),
        ("sklearn.linear_model.RidgeClassifierCV", {"cv": "sklearn.model_selection.KFold(2)"}),
    ],
    "boosting": [
        ("xgboost.XGBClassifier", {"n_estimators": 5, "subsample": 0.5}),
        ("lightgbm.LGBMClassifier", {"n_estimators": 15, "verbose": -1, "class_weight": "{a:2}"}),
    ],
}


def schema_of(classes, categories):
    colour = {"name": "colour", "kind": "nominal", "categories": list("uvwxyz")[:categories]}
    return Schema(list("abcd")[:classes], [{"name": "noise", "kind": "numeric", "offset": 0}, colour])


def run(name, options, sizes, *, seed=1, restores=False, known=None, skipped_class=None):
    """The scores of each batch, and the labels of the last. With `known`, the schema has that size throughout."""
    create, rows = learner_class(find_class(name)), np.random.default_rng(1)
    schema = schema_of(*known or sizes[0])
    learner, scores = create(schema, options, seed), []
    for index, (classes, categories) in enumerate(sizes):
        if not known and schema != schema_of(classes, categories):
            schema = schema_of(classes, categories)
            learner.grow(schema)
        if restores:
            saved, learner = learner.snapshot(), create(schema, options, seed)
            learner.restore(saved)
        colours = rows.integers(0, max(1, categories), 60)
        features = np.column_stack([rows.random(60), colours if categories else [np.nan] * 60]).astype(np.float32)
        batch, labels = Batch(index, features, schema), colours % classes
        scores.append(np.asarray(learner.predict(batch), float))
        bought = np.flatnonzero(labels != skipped_class)
        learner.learn(batch, SimpleNamespace(draw=lambda answer=(bought, labels[bought]): answer))
    return scores, labels


def same(some, others):
    return all(np.array_equal(one, other) for one, other in zip(some, others))


def growth(name, options):
    scores, labels = run(name, options, GROWING)
    resumed, _ = run(name, options, GROWING, restores=True)
    return {"accuracy": np.mean(scores[-1].argmax(axis=1) == labels), "resumes": same(scores, resumed)}


def widening_error(name, options):
    sizes = [(2, 2), (2, 3), (2, 5), (2, 5)]
    return np.abs(run(name, options, sizes)[0][-1] - run(name, options, sizes, known=(2, 5))[0][-1]).max()


def xgboost():
    options = {"n_estimators": 5, "subsample": 0.5}
    first, again, other = (
        run("xgboost.XGBClassifier", options, [(3, 3)] * 2, seed=seed, skipped_class=1)[0] for seed in (1, 1, 2)
    )
    predicted = np.unique(first[-1].argmax(axis=1)).tolist()
    return {"predicted": predicted, "sameSeed": same(first, again), "otherSeed": same(first, other)}


suite = sys.argv[1]
if suite == "widened":
    found = {name: widening_error(name, options) for name, options in SUITES["sklearn"][:4]}
elif suite == "xgboost":
    found = xgboost()
else:
    found = {name: growth(name, options) for name, options in SUITES[suite]}
print(json.dumps(found))
