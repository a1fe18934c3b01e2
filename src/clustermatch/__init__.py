"""Score a clustering against true labels, under the optimal assignment of clusters to classes."""

from ._contingency import Contingency
from ._hungarian import hungarian
from ._matching import Matching
from ._metrics import accuracy, best_map, error_rate, match

__version__ = "0.8.0"
__all__ = ["Contingency", "Matching", "accuracy", "best_map", "error_rate", "hungarian", "match"]
