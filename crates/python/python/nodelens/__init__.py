"""Tells you which node embedding to use for your graph, and what it learned.

>>> import nodelens
>>> result = nodelens.compare("edges.csv")
>>> result.winner, result.to_pandas(), result.embeddings[result.winner].to_numpy()

Wherever a graph is asked for, anything that `Graph` takes will do.
"""

from . import evaluate
from ._comparison import Comparison, Scores
from ._embedders import (
    LINE,
    LSME,
    DeepWalk,
    Embedder,
    GraphWave,
    Node2Vec,
    NotFittedError,
    ProNE,
    ReFeX,
    Role2Vec,
    RolX,
    Spectral,
    Struc2Vec,
    XNetMF,
)
from ._graph import Graph
from ._native import VERSION
from ._nodes import Embedding, Features, Motifs, embed, features, methods, motifs
from ._plans import compare, run, score
from ._table import Table

__version__ = VERSION

__all__ = [
    "LINE",
    "LSME",
    "Comparison",
    "DeepWalk",
    "Embedder",
    "Embedding",
    "Features",
    "Graph",
    "GraphWave",
    "Motifs",
    "Node2Vec",
    "NotFittedError",
    "ProNE",
    "ReFeX",
    "RolX",
    "Role2Vec",
    "Scores",
    "Spectral",
    "Struc2Vec",
    "Table",
    "XNetMF",
    "compare",
    "embed",
    "evaluate",
    "features",
    "methods",
    "motifs",
    "run",
    "score",
]
