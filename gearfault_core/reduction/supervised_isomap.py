"""S-Isomap: Isomap on distances that class labels shrink and stretch."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.sparse.csgraph import dijkstra
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.distances import squared_distances
from gearfault_core.errors import check_integer, check_number
from gearfault_core.reduction.graph import bridged_graph
from gearfault_core.reduction.mapping import KernelMap
from gearfault_core.sampling import subsample
from gearfault_core.work import one_blas_thread

# Long before it overflows, the exponential puts one class so far off that the others collapse into a point.
_MAX_EXPONENT = 10.0


class SupervisedIsomap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Supervised isometric mapping, with a regression that places unseen points.

    `fit` embeds the training points by their labels, then learns the way from features to that embedding.
    `transform` uses the features alone, for training points too. The defaults are the RCMFDE paper's.

    Parameters
    ----------
    n_components : int
        Coordinates to return. Any that the data cannot fill are zero.
    n_neighbors : int
        Neighbours of each point in the graph; all other points, if there are fewer.
    weight : float
        The paper's lambda, from 0 to 1: how much nearer than 1 two classes may come.
    landmarks : int
        With more points than this, geodesics are measured from this many only.
    max_points : int
        With more points than this, the graph and the regression use this many, taken evenly by class.

    Attributes
    ----------
    embedding_ : ndarray
        Coordinates of the graph's points. Labels shaped them, so they look separated even on noise.
    support_ : ndarray
        The rows of the training data that are in the graph.
    n_graph_components_ : int
        How many pieces the graph had before they were bridged.
    """

    def __init__(
        self,
        n_components: int = 5,
        *,
        n_neighbors: int = 53,
        weight: float = 0.4,
        landmarks: int = 300,
        max_points: int = 3000,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.weight = weight
        self.landmarks = landmarks
        self.max_points = max_points

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name, low in {"n_components": 1, "n_neighbors": 1, "landmarks": 2, "max_points": 2}.items():
            check_integer(name, getattr(self, name), low)
        check_number("weight", self.weight, 0, 1)
        points, labels = validate_data(self, X, y, dtype=float, ensure_min_samples=2)
        check_classification_targets(labels)
        self.support_ = subsample(labels, self.max_points)
        points, classes = points[self.support_], np.unique(labels[self.support_], return_inverse=True)[1]
        squared = squared_distances(points)
        distances = supervised_distances(squared, classes, self.weight)
        graph, self.n_graph_components_ = bridged_graph(distances, self.n_neighbors)
        landmarks = subsample(classes, self.landmarks)
        with one_blas_thread():
            self.embedding_ = landmark_scaling(dijkstra(graph, indices=landmarks), landmarks, self.n_components)
            self.map_ = KernelMap.fit(points, squared, self.embedding_, landmarks)
        self._n_features_out = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.map_(validate_data(self, X, dtype=float, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def supervised_distances(squared: Floats, classes: Array, weight: float) -> Floats:
    """The paper's equation 10: below 1 within a class, and from ``1 - weight`` upward between classes.

    Its psi is the mean distance, raised where need be to keep the exponents of large features in range.
    """
    mean_distance = np.sqrt(squared).sum() / (squared.size - len(squared))
    exponent = squared / (max(mean_distance, squared.max() / _MAX_EXPONENT) or 1.0)
    distances = np.exp(exponent / 2) - weight
    same = classes[:, None] == classes
    distances[same] = np.sqrt(-np.expm1(-exponent[same]))
    return distances


def landmark_scaling(geodesics: Floats, landmarks: Indices, dimensions: int) -> Floats:
    """Classical scaling of the landmarks, with every point placed by its distances from them.

    `geodesics` has a row for each landmark. Where all points are landmarks, this is classical scaling.
    """
    squared = geodesics**2
    among = squared[:, landmarks]
    means = among.mean(axis=1, keepdims=True)
    size = len(landmarks)
    values, vectors = linalg.eigh(-0.5 * (among - means - means.T + means.mean()), driver="evd")
    values, vectors = values[::-1][:dimensions], vectors[:, ::-1][:, :dimensions]
    # Anything smaller is rounding error, which a later rescaling would blow up into a coordinate.
    real = int(np.sum(values > size * np.finfo(float).eps * among.max() * 10))
    values, vectors = values[:real], vectors[:, :real]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(real)])
    coordinates = np.zeros((squared.shape[1], dimensions))
    coordinates[:, :real] = -0.5 * (squared - means).T @ (vectors / np.sqrt(values))
    return coordinates
