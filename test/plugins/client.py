"""Uses the Python package as a notebook does. Its argument names the check to run, in an empty folder."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import wescatter

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(600, 3)).round(3)
Y = (X[:, 0] + RANDOM.normal(size=600) > 0).astype(int)
SMALL = {"batch_size": 100, "workers": 1}
PEER = {**os.environ, "WESCATTER_PYTHON": sys.executable}


def on_command_line(*words):
    command = ["node", os.environ["WESCATTER_BIN"], *words, "--batch-size=100", "--workers=1", "--json"]
    runs = json.loads(subprocess.run(command, capture_output=True, check=True, env=PEER).stdout)["runs"]
    return [run["summary"]["accuracy"] for run in runs]


def error_of(call):
    try:
        call()
    except wescatter.Error as error:
        return error
    raise AssertionError("It raised no error.")


def frames():
    frame = pd.DataFrame(X, columns=list("abc")).assign(
        shop=pd.Categorical(RANDOM.choice(["web", "till"], 600)),
        count=pd.array(np.where(X[:, 1] > 1, None, 3), "Int64"),
        fraud=Y > 0,
    )
    frame.index = pd.date_range("2024-03-01", periods=600, freq="h", name="when")
    frame.to_csv("same.csv")
    result = wescatter.compare(
        frame,
        target="fraud",
        time="when",
        learners="linear",
        controls=False,
        labels=["10%", 0.5],
        delay=[0, "100rows", "24h"],
        **SMALL,
    )
    flags = ["--target=fraud", "--time=when", "--learners=linear", "--no-controls", "--labels=10%,0.5"]
    assert result.runs.accuracy.tolist() == on_command_line(
        "compare", "same.csv", *flags, "--sweep=delay=0,100rows,24h"
    )
    assert result.runs[["labels", "delay"]].values.tolist() == [
        [a, b] for a in ("10%", 0.5) for b in (0, "100rows", "24h")
    ]
    scored = result.predictions.dropna(subset="predicted")
    assert np.allclose((scored.predicted == scored.actual).groupby(scored.run).mean(), result.runs.accuracy)
    assert result.windows.groupby("run").rows.sum().tolist() == result.runs.rows_tested.tolist()
    assert np.allclose(sorted(result.table()["Accuracy (%)"]), sorted(100 * result.runs.accuracy))
    assert r"\toprule" in result.table(format="latex") and "linear" in result._repr_markdown_()
    assert result.chart("windows").svg.startswith("<svg")


def arrays():
    from scipy import sparse

    np.savetxt("same.csv", np.column_stack([X, Y]), "%g", ",")
    expected = on_command_line("run", "same.csv", "--learner=linear")
    for rows in X, sparse.csr_matrix(X):
        assert wescatter.run(rows, Y, learner="linear", **SMALL).runs.accuracy.tolist() == expected
    wide = sparse.csr_matrix((np.ones(600), (range(600), 5000 * Y + RANDOM.integers(0, 5, 600))))
    assert wescatter.run(wide, Y, learner="linear", labels=1, **SMALL).runs.accuracy[0] == 1
    both = wescatter.compare(
        {"first": (X, Y), "second": (X, 1 - Y)}, learners="majority", controls=False, out="kept", **SMALL
    )
    assert both.runs.stream.tolist() == wescatter.read("kept").runs.stream.tolist() == ["first", "second"]


def objects():
    from river import drift, tree
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    class Sign:
        def __init__(self, schema, options, seed): ...

        def predict(self, batch):
            return np.column_stack([-batch.features[:, 0], batch.features[:, 0]])

        def learn(self, batch, oracle): ...

    class FirstRows:
        def __init__(self, schema, options, seed): ...

        def choose(self, batch, scores, candidates, allowance):
            return candidates

    trained = SGDClassifier(alpha=0.01).fit(X, Y)
    learners = [Sign, trained, tree.HoeffdingTreeClassifier(grace_period=20), make_pipeline(StandardScaler(), trained)]
    runs = wescatter.compare(X, Y, learners=learners, controls=False, **SMALL).runs
    assert runs.learner.tolist() == ["Sign", "SGDClassifier", "HoeffdingTreeClassifier", "Pipeline"]
    assert runs.accuracy[0] == np.mean((X[100:, 0] > 0) == Y[100:])
    np.savetxt("same.csv", np.column_stack([X, Y]), "%g", ",")
    named = [
        "--learners=a=py:sklearn.linear_model.SGDClassifier,b=py:river.tree.HoeffdingTreeClassifier",
        "--no-controls",
    ]
    assert runs.accuracy[1:3].tolist() == on_command_line(
        "compare", "same.csv", *named, "--set=a.alpha=0.01", "--set=b.grace_period=20"
    )

    parts = {"query": FirstRows, "detector": drift.ADWIN(delta=0.1)}
    result = wescatter.run(X, Y, learner="reset-on-drift", labels="10%", predictions=True, **parts, **SMALL)
    assert result.documents[0]["runs"][0]["learner"]["options"]["detector"] == "py:river.drift.ADWIN(delta=0.1)"
    assert result.runs["query"][0] == "FirstRows"
    assert result.predictions.query("revealed == 1 and batch == 2").row.tolist() == list(range(101, 111))


def errors():
    error = error_of(lambda: wescatter.run(X, Y, learner="linaer"))
    assert (error.exit_code, "linaer" in error.message, "linear" in error.remedy) == (2, True, True)
    assert "599" in str(error_of(lambda: wescatter.run(X, Y[1:])))
    assert (
        error_of(lambda: wescatter.run(X, Y, learner="majority", require="accuracy>=0.99")).result.runs.accuracy[0]
        < 0.99
    )

    class Stuck:
        def __init__(self, *start):
            Path("process").write_text(str(os.getppid()))
            time.sleep(100)

        def learn(self): ...

    def interrupt():
        while not Path("process").exists():
            time.sleep(0.05)
        os.kill(os.getpid(), 2)

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        wescatter.run(X, Y, learner=Stuck)
    except KeyboardInterrupt:
        pass
    assert not Path("/proc", Path("process").read_text()).exists()

    os.environ["PATH"] = ""
    assert "nodejs.org" in error_of(lambda: wescatter.run("sea")).remedy
    os.environ["WESCATTER_BIN"] = "absent"
    assert "npm" in error_of(lambda: wescatter.run("sea")).remedy


globals()[sys.argv[1]]()
print("passed")
