"""The pieces of HTML that notebook views are made of.

Jupyter strips style sheets and inline SVG from a notebook that it does not yet trust, and GitHub
strips styles altogether. So styles are inline, charts are images, and a card
with no style still reads `A♠`. Text keeps the theme's colour; cards and charts bring their own.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Container, Iterable, Sequence
from html import escape

from hazari_ai._base import lazy
from hazari_ai._base.checks import printable
from hazari_ai._game.cards import SUIT_SYMBOLS, Card
from hazari_ai._views.colours import BLUE, SUIT_INKS
from hazari_ai._views.wording import Grid, Report

_AS_TEXT = "\ufe0e"  # without this selector, phones draw the suits as emoji
_FAINT = "rgba(128,128,128,0.25)"
_BAR_WIDTH = 90  # pixels
_SCROLLS = "overflow-x:auto"
_LEAST_PIXELS_AN_INCH = 80  # a chart's 9-point text is then 10 pixels high


class Html(str):
    """Markup that is ready. Any other string is text, and is escaped on its way in."""

    __slots__ = ()


def joined(parts: Iterable[str], between: str = "") -> Html:
    return Html(between.join(p if isinstance(p, Html) else escape(printable(p)) for p in parts))


def tag(name: str, *parts: str, style: str = "") -> Html:
    styled = f' style="{style}"' if style else ""
    return Html(f"<{name}{styled}>{joined(parts)}</{name}>")


def panel(*parts: str) -> Html:
    """A whole view. Its classes keep MathJax off a `$` in a strategy's name."""
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{joined(parts)}</div>')


def heading(title: str, rest: str = "") -> Html:
    return tag("div", tag("b", title), rest and f" {rest}", style="margin:10px 0 4px")


def note(text: str) -> Html:
    return tag("div", tag("small", text), style="margin:2px 0")


def cards(held: Iterable[Card], small: bool = False) -> Html:
    return tag("span", joined((_card(card, small) for card in held), " "), style="line-height:1.9")


def wrapping(parts: Iterable[str]) -> Html:
    """Parts side by side that go on to the next line, each whole, where the screen is narrow."""
    style = "display:inline-block;vertical-align:top;white-space:nowrap;margin:0 14px 4px 0"
    whole = (tag("div", part, style=style) for part in parts)
    return tag("div", joined(whole, " "), style="display:inline;white-space:normal")


def split(groups: Iterable[Iterable[Card]]) -> Html:
    return wrapping(cards(group, small=True) for group in groups)


def with_cards(markup: Html) -> Html:
    """The markup with each card that its text names, such as `10♠`, drawn as a small card."""
    named = f"(10|[2-9JQKA])[{SUIT_SYMBOLS}](?!{_AS_TEXT})"
    return Html(re.sub(named, lambda found: _card(Card(found[0]), small=True), markup))


def _card(card: Card, small: bool) -> Html:
    suit = SUIT_SYMBOLS[card.suit] + _AS_TEXT
    size = "width:34px;line-height:22px" if small else "width:34px;font-size:17px;line-height:23px"
    return tag(
        "b",
        card.rank_name,
        suit if small else tag("span", suit, style="display:block;font-size:22px"),
        style=f"display:inline-block;{size};text-align:center;border:1px solid #999;"
        f"border-radius:4px;background:#fff;color:{SUIT_INKS[card.suit]}",
    )


def bar(share: float) -> Html:
    """A bar filled to a share from 0 to 1."""
    filled = round(_BAR_WIDTH * min(max(share, 0), 1))
    parts = ((filled, BLUE), (_BAR_WIDTH - filled, _FAINT))
    return joined(
        tag("span", style=f"display:inline-block;height:7px;width:{width}px;background:{colour}")
        for width, colour in parts
    )


def table(
    rows: Iterable[Sequence[str]], head: Sequence[str] = (), right: Container[int] = ()
) -> Html:
    """The columns in `right` are aligned to the right."""

    def row(cell: str, cells: Sequence[str]) -> Html:
        sides = ("right" if at in right else "left" for at in range(len(cells)))
        made = (
            tag(cell, each, style=f"text-align:{side};white-space:nowrap;padding:3px 8px")
            for each, side in zip(cells, sides, strict=True)
        )
        return tag("tr", *made, style="background:transparent")

    top = tag("thead", row("th", head)) if head else ""
    body = tag("tbody", *(row("td", cells) for cells in rows))
    return tag(
        "div", tag("table", top, body, style="margin:0 0 6px;font-size:13px"), style=_SCROLLS
    )


def report(parts: Report) -> Html:
    return joined(
        table(part.rows, part.head, part.right) if isinstance(part, Grid) else note(part)
        for part in parts
        if part
    )


def chart(
    plot: Callable[[lazy.Axes], object], description: str, inches: tuple[float, float] = (6.8, 3.4)
) -> Html:
    """What `plot` draws, as an SVG image. On a narrow screen it scrolls, and stays legible."""
    from hazari_ai._views.plotting import figure_bytes, new_figure

    figure = new_figure(inches)
    plot(figure.add_subplot())
    svg = figure_bytes(figure, "svg", figure.dpi, Creator=None)
    source = "data:image/svg+xml;base64," + b64encode(svg).decode()
    style = f"border-radius:6px;min-width:{round(inches[0] * _LEAST_PIXELS_AN_INCH)}px"
    image = f'<img alt="{escape(description)}" src="{source}" style="{style}">'
    return tag("div", Html(image), style=f"margin:6px 0;{_SCROLLS}")
