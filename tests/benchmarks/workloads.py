"""Seeded inputs for the benchmark. Each function returns (y_true, y_pred), or a table."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax


def make_trained_labels(rng, sample_count, class_count, cluster_count=None, noise_scale=0.25):
    """Overlapping Gaussian classes in 6 dimensions, clustered around randomly chosen samples."""
    y_true = rng.permutation(sample_count) % class_count
    points = rng.random((class_count, 6))[y_true]
    points += rng.normal(scale=noise_scale * class_count ** (-1 / 6), size=points.shape)
    centers = points[rng.choice(sample_count, cluster_count or class_count, replace=False)]
    return y_true, KDTree(centers).query(points, workers=-1)[1]


def make_untrained_labels(rng, sample_count, class_count):
    return rng.integers(class_count, size=sample_count), rng.integers(
        class_count, size=sample_count
    )


def make_masks(rng, pixel_count, class_count):
    """uint8 masks in runs of about 100 pixels, with predicted edges up to 20 pixels off."""
    run_count = pixel_count // 100
    edges = np.sort(rng.integers(pixel_count, size=run_count - 1))
    moved = np.sort(np.clip(edges + rng.integers(-20, 21, run_count - 1), 0, pixel_count))
    return tuple(
        np.repeat(labels.astype(np.uint8), np.diff(boundaries, prepend=0, append=pixel_count))
        for labels, boundaries in zip(
            make_trained_labels(rng, run_count, class_count), (edges, moved), strict=True
        )
    )


def make_nearly_identical_labels(rng, sample_count, class_count, cluster_count):
    """Two versions of one partition, with skewed sizes: some groups split, a few samples move."""
    sizes = rng.pareto(1.5, class_count) + 0.1
    other_labels = rng.choice(class_count, sample_count - class_count, p=sizes / sizes.sum())
    y_true = np.concatenate([np.arange(class_count), other_labels])
    y_pred = y_true.copy()
    split = class_count + rng.choice(len(other_labels), cluster_count - class_count, replace=False)
    y_pred[split] = np.arange(class_count, cluster_count)
    moved = np.setdiff1d(class_count + rng.choice(len(other_labels), class_count // 12), split)
    y_pred[moved] = rng.integers(cluster_count, size=len(moved))
    order = rng.permutation(sample_count)
    return y_true[order], rng.permutation(cluster_count)[y_pred[order]]


def make_partly_correct_labels(rng, sample_count, class_count, correct_fraction):
    """A partly trained model: `correct_fraction` of the predictions is correct, the rest random."""
    y_true, y_pred = make_untrained_labels(rng, sample_count, class_count)
    return y_true, np.where(
        rng.random(sample_count) < correct_fraction, rng.permutation(class_count)[y_true], y_pred
    )


def make_long_tailed_labels(rng, sample_count, class_count, has_long_tailed_clusters=False):
    """An untrained model, with class sizes (and optionally cluster sizes) of 1 / rank."""
    fractions = rng.permutation(1 / np.arange(1, class_count + 1))
    fractions /= fractions.sum()
    y_pred = rng.choice(
        class_count,
        sample_count,
        p=rng.permutation(fractions) if has_long_tailed_clusters else None,
    )
    return rng.choice(class_count, sample_count, p=fractions), y_pred


def make_shifted_labels(rng, *shape):
    """Segments or squares of side 2 against the same shifted by half, with shuffled ids."""
    coordinates = np.indices([2 * side_length for side_length in shape]).reshape(len(shape), -1)
    y_true = np.ravel_multi_index(coordinates // 2, shape)
    y_pred = np.ravel_multi_index(
        (coordinates + 1) // 2, [side_length + 1 for side_length in shape]
    )
    return tuple(rng.permutation(ids.max() + 1)[ids] for ids in (y_true, y_pred))


def make_pixel_table(rng, class_count, cluster_count, pixel_count, correct_fraction=0):
    """A contingency matrix with lognormal class and cluster sizes, and Poisson counts."""
    rows, cols = (rng.lognormal(size=size) for size in (class_count, cluster_count))
    fractions = np.outer(rows, cols / cols.sum()) * (1 - correct_fraction)
    fractions[
        np.arange(class_count),
        rng.permutation(max(class_count, cluster_count))[:class_count] % cluster_count,
    ] += correct_fraction * rows
    return rng.poisson(pixel_count * fractions / rows.sum())


def make_soft_table(rng, size):
    """Summed soft assignments of an untrained model: an outer product with 1% of noise."""
    return np.outer(*rng.lognormal(size=(2, size))) * rng.normal(1, 0.01, (size, size))


def make_product_table(rng, size):
    return np.outer(np.arange(1, size + 1), np.arange(1, size + 1))


def make_distances(rng, shape, dimension_count, power):
    """A power of the Euclidean distances between two sets of standard normal points."""
    return cdist(*(rng.normal(size=(length, dimension_count)) for length in shape)) ** power


def make_affinities(rng, shape, sharpness):
    """A Gaussian of the distances between two sets of points in the unit square."""
    sources, targets = (rng.random((length, 2)) for length in shape)
    return np.exp(-sharpness * cdist(sources, targets, "sqeuclidean"))


def make_sharp_softmax(rng, shape, sharpness):
    return softmax(sharpness * rng.normal(size=shape), axis=1)


# Cost matrices to minimize. Each function takes (rng, shape).
COMMON_COSTS = {
    f"{dimension_count}-D distance to the power {power}": partial(
        make_distances, dimension_count=dimension_count, power=power
    )
    for dimension_count, power in [(1, 1), (1, 2), (1, 4), (1, 8), (2, 1), (2, 2), (3, 1), (3, 2)]
} | {
    "negated Gaussian affinity": lambda rng, shape: -make_affinities(rng, shape, 50),
    "negative log probability": lambda rng, shape: -log_softmax(3 * rng.normal(size=shape), axis=1),
}
