"""Uses all seven names. It must pass strict mypy against the installed package."""

from typing import Any

import numpy as np
import numpy.typing as npt

from clustermatch import Contingency, Matching, accuracy, best_map, error_rate, hungarian, match

y_true, y_pred = ["a", "a", "b", None], np.array([1, 1, 0, 0])
score: float = accuracy(y_true, y_pred, ignore_label=np.nan, sample_weight=[1, 2, 3, 4])
error: float = error_rate(range(4), y_pred, noise_label={0})
relabeled: npt.NDArray[Any] = best_map(y_pred, y_pred, many_to_one=True)
pairs: list[tuple[int, int]] = hungarian([[1, 2.5], [3, 1]], maximize=True)
table: Contingency = Contingency().update(y_pred, y_pred) + Contingency.from_counts([[1]])
total: Contingency = sum([table, Contingency.from_dict(table.to_dict())], Contingency())
results: list[Matching] = [total.match(), match(y_pred, y_pred, mapping={1: 0})]
mean: float = results[0].mean_iou + float(results[1].counts.max() / len(results[1].clusters))
text: str = accuracy(y_pred, y_pred)  # type: ignore[assignment]  # an error if the types are lost
assert (score, error, mean, pairs) == (1, 0.75, 2, [(0, 1), (1, 0)])
