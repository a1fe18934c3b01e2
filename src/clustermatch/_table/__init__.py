"""Count encoded labels into a contingency table, sum tables, and serialize them."""
