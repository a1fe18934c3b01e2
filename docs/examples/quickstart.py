"""Score a clustering of twelve samples."""

from clustermatch import accuracy, best_map, error_rate, match

y_true = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]
y_pred = [1, 1, 1, 1, 3, 3, 2, 2, 2, 2, 0, 0]

print(f"accuracy:   {accuracy(y_true, y_pred):.4f}")
print(f"error rate: {error_rate(y_true, y_pred):.4f}")
print(f"best map:   {best_map(y_true, y_pred)}")
print(f"mapping:    {match(y_true, y_pred).mapping}")
