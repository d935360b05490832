"""Serves a drift detector or a query. Each is a class that is made as `Mine(schema, options, seed)`.

A detector has either of these methods, or both. After an alarm it is made anew, unless it has `reset()`.

    update(errors)   gets a batch's errors on the bought rows, 1 or 0; gives the index of the first alarm, or None
    observe(batch)   gets the rows when they arrive; gives the same, or {"at": row, "columns": names}

A query has these:

    choose(batch, scores, candidates, allowance)  gives some of the candidate rows, the most wanted first
    learn(batch, rows, labels)                    optional: gets the labels that were bought

Both may have a learner's `grow`, `snapshot`, `restore` and `declared_options`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from wescatter import Batch, Options, Schema, _bought, _Channel, _whole_numbers


class Part:
    """Stands for the user's object, and has whatever methods that has."""

    def __init__(self, create: Any, schema: Schema, options: Options, seed: int) -> None:
        self.schema = schema
        self.make = lambda: create(self.schema, options, seed)
        self.own = self.make()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.own, name)

    def grow(self, schema: Schema) -> None:
        self.schema = schema
        if hasattr(self.own, "grow"):
            self.own.grow(schema)


class Detector(Part):
    def _start_afresh(self) -> None:
        if hasattr(self.own, "reset"):
            self.own.reset()
        else:
            self.own = self.make()

    def answer(self, channel: _Channel, order: dict[str, Any], batch: Batch) -> None:
        is_update = order["type"] == "update"
        given = self.own.update(order["arrays"]["errors"].astype(np.int64)) if is_update else self.own.observe(batch)
        alarm = given if isinstance(given, dict) else {"at": given}
        if alarm.get("at") is not None:
            self._start_afresh()
        channel.send({**alarm, "type": "verdict"})


class Query(Part):
    def answer(self, channel: _Channel, order: dict[str, Any], batch: Batch) -> None:
        arrays = order["arrays"]
        if order["type"] == "learn":
            self.own.learn(batch, *_bought(arrays))
            channel.send({"type": "learned"})
            return
        scores = arrays["scores"].reshape(batch.rows, -1)
        rows = self.own.choose(batch, scores, arrays["candidates"].astype(np.int64), order["allowance"])
        channel.send({"type": "chosen"}, rows=_whole_numbers(rows, "<u4", "the chosen rows"))


ROLES = {"detector": Detector, "query": Query}
