"""The methods as scikit-learn estimators, though scikit-learn need not be installed."""

import importlib
import inspect
import json
import sys
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import Call
from ._graph import as_graph
from ._nodes import Embedding, method_text


class NotFittedError(ValueError, AttributeError):
    """An embedder was used before `fit`."""


class Embedder:
    """Any method as an estimator whose `X` is a graph: `Embedder("mo-node2vec", 64, p=0.5)`.

    The arguments are those of `embed`.

    Attributes:
        embedding_: After `fit`, the `Embedding` of the graph.
        ids_: The node of each row that `fit_transform` gave.
    """

    _GENERAL: ClassVar[tuple[str, ...]] = ("method", "dim", "seed", "threads", "progress")

    def __init__(
        self,
        method: str = "deepwalk",
        dim: int | None = None,
        *,
        seed: int = 0,
        threads: int | None = None,
        progress: bool | None = None,
        **settings: Any,
    ) -> None:
        self.method, self.dim, self.seed = method, dim, seed
        self.threads, self.progress = threads, progress
        self._settings = tuple(settings)
        vars(self).update(settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that would make this embedder again."""
        return {name: getattr(self, name) for name in (*self._GENERAL, *self._settings)}

    def set_params(self, **params: Any) -> Self:
        """Changes arguments and settings."""
        for name in params.keys() - self.get_params().keys():
            if name not in (known := default_settings(params.get("method", self.method))):
                raise ValueError(f"there is no setting `{name}`; this method has {list(known)}")
        self._settings += tuple(name for name in params if name not in self.get_params())
        vars(self).update(params)
        return self

    def fit(self, X: Any, y: object = None) -> Self:
        """Embeds the graph `X`, which is anything that `Graph` takes. `y` is ignored."""
        text = method_text(self.method, {name: getattr(self, name) for name in self._settings})
        graph = as_graph(X, self.threads)
        with Call(self.threads, self.progress) as call:
            found, self._model = _native.embed(graph._native, text, self.dim, self.seed, True, call)
        self._graph, self.embedding_, self.ids_ = graph, Embedding(found, graph), graph.ids
        return self

    def fit_transform(self, X: Any, y: object = None) -> Any:
        """Fits, and gives the vector of each of `ids_`."""
        return self._output(self.fit(X).embedding_.to_numpy().copy(), self.ids_)

    def transform(self, X: Any) -> Any:
        """The vector of each of `Graph(X).ids`, in the fitted space.

        A grown or different graph takes a method whose entry in `methods()` has `has_model`.
        """
        fitted, graph = self._fitted(), as_graph(X, self.threads)
        if graph._native.equals(self._graph._native):
            vectors = graph._in_order(self._graph._by_row(fitted.to_numpy())).copy()
            return self._output(vectors, graph.ids)
        if self._model is None:
            raise ValueError(f"{fitted.method} can transform only the graph that it was fitted on")
        with Call(self.threads, self.progress) as call:
            found = _native.apply(graph._native, self._model, self.seed, call)
        return self._output(Embedding(found, graph).to_numpy(), graph.ids)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Has vectors come as an array ("default"), or as a frame of "pandas", indexed by id, or
        of "polars". None changes nothing."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f'`transform` is "default", "pandas" or "polars", got {transform!r}')
        if transform is not None:
            # scikit-learn's `clone` keeps an attribute of this name.
            self._sklearn_output_config = {"transform": transform}
        return self

    def _output(self, vectors: NDArray[np.float64], ids: list[Any]) -> Any:
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        kind = getattr(self, "_sklearn_output_config", {}).get("transform", usual)
        if kind == "default":
            return vectors
        library, columns = importlib.import_module(kind), self._fitted().columns
        if kind == "polars":
            return library.DataFrame(vectors, schema=columns, orient="row")
        index = library.Index(ids, name="id", tupleize_cols=False)
        return library.DataFrame(vectors, index=index, columns=columns)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """The name of each column."""
        return np.array(self._fitted().columns, object)

    def _fitted(self) -> Embedding:
        if not hasattr(self, "embedding_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call `fit` first")
        return self.embedding_

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(sparse=True),
        )

    def __repr__(self) -> str:
        usual = {name: it.default for name, it in inspect.signature(type(self)).parameters.items()}
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name not in usual or value != usual[name]
        )
        return f"{type(self).__name__}({', '.join(changed)})"


def default_settings(method: str) -> dict[str, Any]:
    """The settings of a method, with their defaults as Python values."""

    def typed(text: str) -> Any:
        return json.loads(text) if text[0].isdigit() or text in ("true", "false") else text

    (about,) = json.loads(_native.methods(method))
    return {setting["name"]: typed(setting["value"]) for setting in about["settings"]}
