"""NumPy helpers, the COO matrix type and two-thread execution, shared by all layers."""
