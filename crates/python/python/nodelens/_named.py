"""One estimator class for each method, made from its declaration in the library."""

import inspect
from typing import Any, ClassVar

from ._embedders import Embedder, default_settings
from ._nodes import methods


class NamedEmbedder(Embedder):
    """An `Embedder` of one method, whose settings are its keywords."""

    _GENERAL = Embedder._GENERAL[1:]
    _METHOD: ClassVar[str]
    __signature__: ClassVar[inspect.Signature]

    def __init__(self, dim: int | None = None, **settings: Any) -> None:
        arguments = self.__signature__.bind(dim, **settings)
        arguments.apply_defaults()
        super().__init__(self._METHOD, **arguments.arguments)


def _estimator(about: dict[str, Any]) -> type[NamedEmbedder]:
    _, *general, _ = inspect.signature(Embedder).parameters.values()
    own = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
        for name, value in default_settings(about["name"]).items()
    ]
    lines = [f"    {it['name']}: {it['help']} ({it['expected']})" for it in about["settings"]]
    summary = f"An `Embedder` that captures {about['captures']}."
    members = {
        "_METHOD": about["name"],
        "__signature__": inspect.Signature([*general, *own]),
        "__doc__": "\n".join([summary, "", "Args:", *lines]),
        "__module__": "nodelens",
    }
    return type(about["title"], (NamedEmbedder,), members)


ESTIMATORS: dict[str, type[NamedEmbedder]] = {
    about["title"]: _estimator(about)
    for name, about in methods().items()
    if not name.startswith("mo-")
}
