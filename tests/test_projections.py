"""MLDA, LPP and Laplacian eigenmaps, and the measures of an embedding."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_blobs, make_swiss_roll
from sklearn.manifold import SpectralEmbedding
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

from gearfault_core import LPP, MLDA, GearfaultError, LaplacianEigenmaps, class_spacing, intrinsic_dimension
from gearfault_core.distances import squared_distances
from gearfault_core.reduction.graph import heat_weights
from gearfault_core.reduction.mlda import COEFFICIENTS


def naive_directions(spread, close, count, shrinkage, span_dimensions):
    level = np.trace(close) / span_dimensions
    close = (1 - shrinkage) * close + shrinkage * level * np.eye(len(close))
    ratios, vectors = np.linalg.eig(np.linalg.inv(close) @ spread)
    return vectors[:, np.argsort(-ratios.real)[:count]].real.T


def naive_mlda(x, y, coefficient, use_centroids, drop_outliers, shrinkage):
    n, radius = len(x), coefficient * pdist(x).mean()
    near = [[j for j in range(n) if np.linalg.norm(x[i] - x[j]) <= radius] for i in range(n)]
    places = [x[rows].mean(axis=0) for rows in near] if use_centroids else x
    classes_with_others = {y[i] for i in range(n) if len(near[i]) > 1}
    kept = [i for i in range(n) if not (drop_outliers and len(near[i]) == 1 and y[i] in classes_with_others)]
    same, different = np.zeros((2, x.shape[1], x.shape[1]))
    for i in kept:
        for j in kept:
            if squared := np.sum((x[i] - x[j]) ** 2):
                scatter = same if y[i] == y[j] else different
                scatter += len(near[i]) * len(near[j]) / squared * np.outer(*[places[i] - places[j]] * 2)
    span_dimensions = min(len(np.unique(x, axis=0)) - 1, x.shape[1])
    return naive_directions(different, same, 2, shrinkage, span_dimensions), [len(rows) for rows in near]


def naive_lpp(x, neighbours, shrinkage):
    n, squared = len(x), cdist(x, x, "sqeuclidean")
    edges = {pair for i in range(n) for j in np.argsort(squared[i])[1 : neighbours + 1] for pair in ((i, j), (j, i))}
    width = np.mean([squared[edge] for edge in edges])
    degrees, close = np.zeros(n), np.zeros((x.shape[1],) * 2)
    for i, j in edges:
        weight = np.exp(-squared[i, j] / width)
        degrees[i] += weight
        close += weight / 2 * np.outer(x[i] - x[j], x[i] - x[j])
    centre = degrees @ x / degrees.sum()
    spread = sum(degree * np.outer(row - centre, row - centre) for degree, row in zip(degrees, x, strict=True))
    return naive_directions(spread, close, 2, shrinkage, min(n - 1, x.shape[1]))


def assert_same_directions(found, expected):
    cosines = np.diag(1 - cdist(found, expected, "cosine"))
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-7)


def sample(seed, features):
    rng, y = np.random.default_rng(seed), np.arange(24) % 3
    x = rng.normal(size=(24, features)) * rng.lognormal(0, 0.4, (24, 1)) + rng.normal(size=(3, features))[y] / 2
    return (x + 100) * 10.0 ** rng.integers(-6, 6), y


@parametrize_with_checks([MLDA(), LPP(), LaplacianEigenmaps()])
def test_estimator_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 999), st.sampled_from([4, 50]), st.floats(0.8, 1.3), st.booleans(), st.booleans(), st.booleans())
def test_mlda_equals_the_naive_version(seed, features, coefficient, use_centroids, drop_outliers, has_duplicates):
    x, y = sample(seed, features)
    if has_duplicates:
        x[[3, 4]] = x[0]  # one under the same label, one under another
    options = {"use_centroids": use_centroids, "drop_outliers": drop_outliers, "shrinkage": 0.2}
    fitted = MLDA(distance_coefficient=coefficient, **options).fit(x, y)
    directions, masses = naive_mlda(x, y, coefficient, **options)
    assert fitted.masses_.tolist() == masses
    assert_same_directions(fitted.components_, directions)


@given(st.integers(0, 999), st.sampled_from([4, 50]), st.integers(12, 30), st.floats(0.01, 0.9))
def test_lpp_equals_the_naive_version(seed, features, neighbours, shrinkage):
    x = np.random.default_rng(seed).normal(size=(24, features)) + 100
    fitted = LPP(n_neighbors=neighbours, shrinkage=shrinkage).fit(x)
    assert_same_directions(fitted.components_, naive_lpp(x, neighbours, shrinkage))


def test_eigenmaps_equal_scikit_learns_and_unroll_unseen_points():
    x, along = make_swiss_roll(1200, random_state=0)
    fitted = LaplacianEigenmaps(n_neighbors=8).fit(x[:800])
    peer = SpectralEmbedding(affinity="precomputed", random_state=0).fit(heat_weights(squared_distances(x[:800]), 8))
    assert_same_directions(fitted.embedding_.T, peer.embedding_.T)
    assert abs(np.corrcoef(fitted.transform(x[800:])[:, 0], along[800:])[0, 1]) > 0.9


@pytest.mark.parametrize("reducer", [MLDA(), MLDA(use_centroids=True), LPP(3)], ids=repr)
def test_4000_dimensions_on_480_points_with_duplicates(reducer):
    x, y = make_blobs(680, n_features=4000, centers=4, cluster_std=25, random_state=0)
    x[:100], y[:100] = x[100:200], y[100:200]
    reducer.fit(x[:480], y[:480])
    assert NearestCentroid().fit(reducer.transform(x[:480]), y[:480]).score(reducer.transform(x[480:]), y[480:]) == 1


@pytest.mark.parametrize("reducer", [MLDA(4), MLDA(4, use_centroids=True), LPP(4)], ids=repr)
@pytest.mark.parametrize("features", [2, 60])
def test_classes_that_are_single_spots_stay_apart_and_spare_coordinates_are_zero(reducer, features):
    x, y = np.repeat(np.random.default_rng(0).normal(size=(2, features)), 10, axis=0), np.repeat([0, 1], 10)
    points = reducer.fit_transform(x, y)
    assert abs(points[0, 0] - points[-1, 0]) > 0.1
    assert not points[:, 1:].any()


def test_the_coefficient_with_the_best_validation_is_used():
    # From 1.3 up every centroid here is the same point, so that only the small radius can tell the classes.
    x, y = make_blobs(60, n_features=200, centers=20, random_state=0)
    fitted = MLDA(distance_coefficient=[0.4, 1.3, 1.5], use_centroids=True).fit(x, y)
    assert fitted.validation_accuracy_[0.4] > 0.9 > 0.2 > fitted.validation_accuracy_[1.3]
    assert fitted.distance_coefficient_ == 0.4
    np.testing.assert_array_equal(
        fitted.components_, MLDA(distance_coefficient=0.4, use_centroids=True).fit(x, y).components_
    )
    assert list(MLDA().fit(x, y).validation_accuracy_) == list(COEFFICIENTS)


def test_a_far_point_is_an_outlier():
    x, y = make_blobs(60, n_features=5, centers=2, random_state=0)
    x[7] += 100
    assert np.flatnonzero(MLDA().fit(x, y).outliers_).tolist() == [7]


@pytest.mark.parametrize("settings", [{"distance_coefficient": 0}, {"distance_coefficient": []}, {"shrinkage": 2}])
def test_bad_settings_are_named(settings):
    with pytest.raises(GearfaultError, match=next(iter(settings))):
        MLDA(**settings).fit(*sample(0, 4))


@pytest.mark.parametrize("dimensions", [1, 2, 5])
@pytest.mark.parametrize("features", [10, 100])
def test_the_intrinsic_dimension_of_a_curved_sheet_with_duplicates(dimensions, features):
    rng = np.random.default_rng(0)
    x = np.tanh(rng.normal(size=(700, dimensions)) @ rng.normal(size=(dimensions, features)) / 3)
    assert intrinsic_dimension(np.r_[x, x[:200]]) == pytest.approx(dimensions, rel=0.15)


def test_the_intrinsic_dimension_of_too_few_or_equidistant_points():
    assert intrinsic_dimension(np.ones((30, 4))) == 1
    assert intrinsic_dimension(np.eye(30)) == pytest.approx(30)


def test_spacing_by_hand():
    spacing = class_spacing([[0, 1], [0, -1], [3, 7], [3, 1]], list("aabb"))
    assert (*spacing, spacing.ratio) == (5, 2, 2.5)
    assert class_spacing([[0], [1]], list("ab")).ratio is None
    assert class_spacing([[0], [1]], list("aa")) is None


@given(st.integers(0, 99), st.integers(1, 90))
def test_distances_equal_scipys(seed, features):
    x, other = np.random.default_rng(seed).normal(size=(2, 9, features)) + 1e4
    np.testing.assert_allclose(squared_distances(x, other), cdist(x, other, "sqeuclidean"), rtol=1e-9)
    assert not np.diag(squared_distances(x)).any()
