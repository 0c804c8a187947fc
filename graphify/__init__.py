"""A git-native code knowledge graph. `build` and `open` are its Python API."""

# Every command imports this module, so it loads nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from graphify.api import CodeGraph, GraphifyError, build, open

__all__ = ["CodeGraph", "GraphifyError", "build", "open"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from graphify import api

    return getattr(api, name)
