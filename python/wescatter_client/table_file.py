"""Writes a DataFrame, an array or a sparse matrix as a file of typed columns, which the command reads without parsing."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from .command import Error

MAGIC = b"\x93WESCOL\x01"
# A sparse matrix up to this width is dense to the command, as a narrow LIBSVM file is.
MOST_DENSE_COLUMNS = 1000
MOST_SPARSE_COLUMNS = 2**24


def is_sparse(data: Any) -> bool:
    return hasattr(data, "tocsr")


def _write_array(file: BinaryIO, values: Any, type_name: str) -> dict[str, Any]:
    place = {"type": type_name, "at": file.tell()}
    file.write(np.ascontiguousarray(values, f"<{type_name}").data)
    return place


def _write_coded(file: BinaryIO, column: pd.Series, kind: str) -> dict[str, Any]:
    codes, names = pd.factorize(column)
    return {"kind": kind, "values": _write_array(file, codes, "i4"), "names": [str(name) for name in names]}


def _write_column(file: BinaryIO, column: pd.Series) -> dict[str, Any]:
    types = pd.api.types
    if column.dtype == object:
        column = column.infer_objects()
    if isinstance(column.dtype, pd.CategoricalDtype) or types.is_bool_dtype(column):
        return _write_coded(file, column, "category")
    if types.is_datetime64_any_dtype(column):
        since = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        return {"kind": "time", "values": _write_array(file, since / pd.Timedelta(milliseconds=1), "f8")}
    if types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    is_too_large = types.is_integer_dtype(column) and bool((column.abs() > 2**53).any())
    if is_too_large or not (types.is_integer_dtype(column) or types.is_float_dtype(column)):
        return _write_coded(file, column, "text")
    type_name = "f4" if column.dtype == np.float32 else "f8"
    numbers = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.to_numpy(float, na_value=np.nan)
    return {"kind": "number", "values": _write_array(file, numbers, type_name)}


def _write_sparse(file: BinaryIO, matrix: Any) -> dict[str, Any]:
    if matrix.shape[1] > MOST_SPARSE_COLUMNS:
        raise Error(f"The matrix has {matrix.shape[1]:,} columns, and the limit is 2^24.", "hash them into fewer")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    return {
        "ends": _write_array(file, rows.indptr[1:], "f8"),
        "indices": _write_array(file, rows.indices, "i4"),
        "values": _write_array(file, rows.data, "f4"),
    }


def _frame_of(data: Any) -> pd.DataFrame:
    """The dense columns. Those of an array are called x1, x2 and so on."""
    if isinstance(data, pd.DataFrame):
        return data
    if is_sparse(data) and data.shape[1] > MOST_DENSE_COLUMNS:
        return pd.DataFrame(index=range(data.shape[0]))
    array = data.toarray() if is_sparse(data) else data
    if np.ndim(array) != 2 and not getattr(getattr(array, "dtype", None), "names", None):
        raise Error(f"The data has the shape {np.shape(array)}.", "rows x columns, such as X.reshape(-1, 1)")
    frame = pd.DataFrame(array, copy=False)
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = pd.Index([f"x{at + 1}" for at in range(frame.shape[1])])
    return frame


def write_table(path: Path, data: Any, labels: Any, label_name: str, wanted_levels: set[str]) -> None:
    """`labels` is None, or one for each row in their order. Of an index, only the wanted levels become columns."""
    frame = _frame_of(data)
    columns = [(str(name), column) for name, column in frame.items()]
    for level in (wanted_levels & set(frame.index.names)) - set(frame.columns):
        columns.append((str(level), frame.index.get_level_values(level).to_series()))
    if labels is not None:
        if np.shape(labels) not in ((len(frame),), (len(frame), 1)):
            raise Error(f"The data has {len(frame):,} rows, and the labels have the shape {np.shape(labels)}.")
        columns.append((label_name, labels if isinstance(labels, pd.Series) else pd.DataFrame(labels).iloc[:, 0]))
    with open(path, "wb") as file:
        file.write(MAGIC)
        footer: dict[str, Any] = {"rows": len(frame)}
        footer["columns"] = [{"name": name, **_write_column(file, column)} for name, column in columns]
        if is_sparse(data) and data.shape[1] > MOST_DENSE_COLUMNS:
            footer["sparse"] = _write_sparse(file, data)
        text = json.dumps(footer).encode()
        file.write(text + len(text).to_bytes(4, "little"))
