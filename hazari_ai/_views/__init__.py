"""Results as people see them: text, HTML, plots and the notebook widget.

A module registers its functions with the dispatchers here when it is imported. The modules of plots
are imported only for a plot, so that text never waits for Matplotlib.
"""

# ruff: noqa: F401

from __future__ import annotations

from functools import singledispatch
from typing import Any

from hazari_ai._base import lazy
from hazari_ai._base.checks import printable


@singledispatch
def lines_of(result: object) -> list[str]:
    raise TypeError(f"no text is registered for {type(result).__name__}")


@singledispatch
def reason_of(result: object) -> str:
    raise TypeError(f"no reason is registered for {type(result).__name__}")


@singledispatch
def html_of(result: object) -> str:
    raise TypeError(f"no HTML is registered for {type(result).__name__}")


@singledispatch
def plot_of(result: object, ax: lazy.Axes | None = None, **options: Any) -> lazy.Axes:
    raise TypeError(f"no plot is registered for {type(result).__name__}")


def to_text(result: object) -> str:
    """A result as the command line prints it."""
    _register_displays()
    return "\n".join(map(printable, lines_of(result)))


def reason_for(result: object) -> str:
    """Why a group takes a trick, why advice is best, or why a reviewed decision was not."""
    _register_displays()
    return reason_of(result)


def to_html(result: object) -> str:
    """A result as a notebook shows it."""
    _register_displays()
    return html_of(result)


def to_plot(result: object, ax: lazy.Axes | None = None, **options: Any) -> lazy.Axes:
    """Draw a result on `ax`, or on new axes. The arena's results take the option `kind`."""
    from hazari_ai._views import advice_plots, arena_plots, learning_plots, match_plots, plotting

    return plotting.with_fonts_for_names(plot_of(result, ax, **options))


def _register_displays() -> None:
    from hazari_ai._views import (
        advice_display,
        arena_display,
        game_display,
        learning_display,
        move_display,
        review_display,
    )
