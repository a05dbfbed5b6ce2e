"""Tells you which node embedding to use for your graph, and what it learned.

>>> import nodelens
>>> result = nodelens.compare("edges.csv")
>>> result.winner, result.to_pandas(), result.embeddings[result.winner].to_numpy()

Wherever a graph is asked for, anything that `Graph` takes will do.
"""

from typing import TYPE_CHECKING

from . import evaluate
from ._comparison import Comparison, Scores
from ._embedders import Embedder, NotFittedError
from ._graph import Graph
from ._groups import Groups, groups
from ._lists import Recommendations, Similar, recommend, similar
from ._named import ESTIMATORS, NamedEmbedder
from ._native import VERSION
from ._nodes import Embedding, Features, Motifs, embed, features, methods, motifs
from ._plans import compare, run, score
from ._prediction import Prediction, Predictor, predict
from ._table import Table

__version__ = VERSION

__all__ = [
    "Comparison",
    "Embedder",
    "Embedding",
    "Features",
    "Graph",
    "Groups",
    "Motifs",
    "NotFittedError",
    "Prediction",
    "Predictor",
    "Recommendations",
    "Scores",
    "Similar",
    "Table",
    "compare",
    "embed",
    "evaluate",
    "features",
    "groups",
    "methods",
    "motifs",
    "predict",
    "recommend",
    "run",
    "score",
    "similar",
]
__all__ += list(ESTIMATORS)
globals().update(ESTIMATORS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> type[NamedEmbedder]:
        """The estimator of a method, such as `Node2Vec`."""
