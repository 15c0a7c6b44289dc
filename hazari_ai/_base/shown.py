"""How a result reaches `_views`, the higher layer that words and draws it."""

from __future__ import annotations

from typing import Any, Protocol

from hazari_ai._base import lazy


class Views(Protocol):
    """What the package `_views` offers, spelt out so that calls to it are type-checked."""

    def to_text(self, result: object) -> str: ...
    def to_html(self, result: object) -> str: ...
    def to_plot(self, result: object, ax: lazy.Axes | None = None, **options: Any) -> lazy.Axes: ...
    def reason_for(self, result: object) -> str: ...


def views() -> Views:
    """The package `_views`. It imports the results, so they can only import it on first use."""
    import hazari_ai._views as package

    return package


class Shown:
    """Mixin for anything that a notebook shows as HTML."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return views().to_html(self)
