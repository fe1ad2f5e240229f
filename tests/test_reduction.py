import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_blobs
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

from gearfault_core import GearfaultError, SupervisedIsomap
from gearfault_core.reduction.graph import bridged_graph
from gearfault_core.reduction.mapping import KernelMap
from gearfault_core.reduction.reducers import REDUCERS, NamedReducer


def naive_embedding(x, y, neighbours, weight, dimensions):
    n, psi = len(x), pdist(x).mean()
    supervised = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            squared = np.sum((x[i] - x[j]) ** 2)
            supervised[i, j] = (
                np.sqrt(1 - np.exp(-squared / psi)) if y[i] == y[j] else np.sqrt(np.exp(squared / psi)) - weight
            )
    geodesic = np.full((n, n), np.inf)
    for i in range(n):
        for j in np.argsort(supervised[i])[: neighbours + 1]:
            geodesic[i, j] = geodesic[j, i] = supervised[i, j]
    for k in range(n):
        geodesic = np.minimum(geodesic, geodesic[:, [k]] + geodesic[[k]])
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-0.5 * centring @ geodesic**2 @ centring)
    return vectors[:, -dimensions:] * np.sqrt(values[-dimensions:])


def held_out_accuracy(reducer, x, y):
    reducer.fit(x[::2], y[::2])
    return NearestCentroid().fit(reducer.transform(x[::2]), y[::2]).score(reducer.transform(x[1::2]), y[1::2])


@parametrize_with_checks([SupervisedIsomap()])
def test_estimator_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 1000), st.integers(12, 40), st.floats(0, 0.9))
def test_the_embedding_equals_the_naive_version(seed, neighbours, weight):
    x, y = np.random.default_rng(seed).normal(0, 0.5, (30, 4)), np.arange(30) % 3
    fitted = SupervisedIsomap(3, n_neighbors=neighbours, weight=weight).fit(x, y)
    np.testing.assert_allclose(pdist(fitted.embedding_), pdist(naive_embedding(x, y, neighbours, weight, 3)), atol=1e-8)


def test_the_map_is_kernel_ridge_regression():
    rng = np.random.default_rng(0)
    x, unseen = rng.uniform(-2, 2, (2, 200, 2))
    fitted = KernelMap.fit(x, cdist(x, x, "sqeuclidean"), np.sin(x), np.arange(200))
    np.testing.assert_allclose(fitted(unseen), np.sin(unseen), atol=0.1)
    peers = [KernelRidge(alpha=10.0**-k, kernel="rbf", gamma=1 / fitted.squared_width) for k in range(4)]
    predictions = [peer.fit(x, np.sin(x) - fitted.offset).predict(unseen) + fitted.offset for peer in peers]
    assert min(np.abs(prediction - fitted(unseen)).max() for prediction in predictions) < 1e-8


def test_pieces_are_joined_by_their_shortest_edges():
    x = np.array([[0.0], [0], [10], [11], [4], [5]])
    graph, pieces = bridged_graph(cdist(x, x), 1)
    assert pieces == 3
    assert sorted(graph.data[graph.data > 1]) == [4, 4, 5, 5]


@pytest.mark.parametrize("gain", [1e-6, 1, 1e8])
@pytest.mark.parametrize("settings", [{"n_neighbors": 5}, {"n_neighbors": 500}, {"landmarks": 12, "max_points": 60}])
def test_unseen_points_land_with_their_class(gain, settings):
    x, y = make_blobs(240, n_features=10, centers=4, random_state=0)
    assert held_out_accuracy(SupervisedIsomap(**settings), x * gain, y) == 1


def test_separate_classes_are_counted_and_every_row_is_kept():
    x, y = make_blobs(90, n_features=5, centers=3, random_state=0)
    fitted = SupervisedIsomap(n_neighbors=8).fit(x, y)
    assert (fitted.n_graph_components_, fitted.embedding_.shape) == (3, (90, 5))


def test_duplicates_share_a_place_and_spare_coordinates_are_zero():
    x, y = np.repeat([[0.0, 0], [1, 1]], 10, axis=0), np.repeat([0, 1], 10)
    points = SupervisedIsomap(n_neighbors=3).fit_transform(x, y)
    assert len(np.unique(points.round(9), axis=0)) == 2
    assert not points[:, 1:].any()


def test_noise_looks_separated_only_where_labels_placed_it():
    x, y = np.random.default_rng(0).normal(size=(400, 25)), np.arange(400) // 2 % 4
    reducer = SupervisedIsomap()
    assert held_out_accuracy(reducer, x, y) < 0.35
    assert NearestCentroid().fit(reducer.embedding_, y[::2]).score(reducer.embedding_, y[::2]) > 0.9


@pytest.mark.parametrize("name", REDUCERS)
def test_every_reducer_fits_itself_to_few_points(name):
    x, y = make_blobs(16, n_features=3, centers=2, random_state=0, shuffle=False)
    assert held_out_accuracy(NamedReducer(name), x, y) == 1
    with pytest.raises(GearfaultError, match="same features"):
        NamedReducer(name).fit(x * 0, y)


@pytest.mark.parametrize(("classes", "dimensions"), [(2, 3), (9, 8)])
def test_automatic_dimensions_are_the_intrinsic_or_what_the_classes_need(classes, dimensions):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(450, 3)) @ rng.normal(size=(3, 20))
    assert NamedReducer("siso").fit_transform(x, np.arange(450) % classes).shape == (450, dimensions)
