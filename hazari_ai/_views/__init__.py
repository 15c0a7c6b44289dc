"""Results as people see them: text, HTML, plots and the notebook widget.

Each function here dispatches on the result's type. A view registers itself when its module is
imported, and each function imports only its own kind, so text never waits for Matplotlib.
"""

# ruff: noqa: F401

from __future__ import annotations

from typing import Any

from hazari_ai._base import lazy
from hazari_ai._formats.names import printable


def to_text(result: object) -> str:
    """A result as the command line prints it."""
    from hazari_ai._views.text import advice, arena, game, learning, lines_of, move, profile, review

    return "\n".join(map(printable, lines_of(result)))


def reason_for(result: object) -> str:
    """Why a group takes a trick, why advice is best, or why a reviewed decision was not."""
    from hazari_ai._views.text import advice, game, reason_of, reasons

    return reason_of(result)


def to_html(result: object) -> str:
    """A result as a notebook shows it."""
    from hazari_ai._views.html import advice, arena, game, html_of, learning, move, profile, review

    return html_of(result)


def to_plot(result: object, ax: lazy.Axes | None = None, **options: Any) -> lazy.Axes:
    """Draw a result on `ax`, or on new axes. Advice needs `landscape`; the arena takes `kind`."""
    from hazari_ai._views.plots import advice, arena, game, learning, plot_of, profile, review
    from hazari_ai._views.plots.fonts import with_fonts_for_names

    return with_fonts_for_names(plot_of(result, ax, **options))
