"""Solvers for the linear assignment problem. They take arrays, and know nothing of labels.

`dispatch` selects a solver, and `tie_breaking` selects one optimum deterministically. A small
matrix goes to munkres, in `dense`. Any other passes through a chain in which each step reduces the
problem for the next: `pruning` by reduced cost, `weight_scaling` to int64, the reduction rules of
`presolve`, and the primal-dual solver in `sparse`. `cost_scaling` serves `hungarian`.
"""
