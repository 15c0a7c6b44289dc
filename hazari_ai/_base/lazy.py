"""Types of heavy libraries, for the hints of modules that must import quickly.

Write `lazy.DataFrame` in a hint. pandas is then imported only if something resolves that hint, as
`typing.get_type_hints` does.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gymnasium import Env
    from gymnasium.vector import VectorEnv
    from matplotlib.axes import Axes
    from msgspec import Meta
    from numpy.random import Generator
    from numpy.typing import ArrayLike, NDArray
    from pandas import DataFrame

__all__ = ["ArrayLike", "Axes", "DataFrame", "Env", "Generator", "Meta", "NDArray", "VectorEnv"]

_MODULES = {
    "ArrayLike": "numpy.typing",
    "Axes": "matplotlib.axes",
    "DataFrame": "pandas",
    "Env": "gymnasium",
    "Generator": "numpy.random",
    "Meta": "msgspec",
    "NDArray": "numpy.typing",
    "VectorEnv": "gymnasium.vector",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(_MODULES[name]), name)
