"""A thin client of the wescatter command. Its names are used as `wescatter.run`, `wescatter.compare` and so on."""

from .command import Error
from .experiments import ablate, compare, label_sweep, read, run
from .result import Chart, Result

__all__ = ["Chart", "Error", "Result", "ablate", "compare", "label_sweep", "read", "run"]
