"""Linear discriminant analysis that trusts the training data's correlations only in part."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

# An estimated shrinkage counts windows as independent, so it is far too small for a new load or speed.
_SHRINKAGE = 0.3


def shrunk_lda() -> Pipeline:
    return make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=_SHRINKAGE))
