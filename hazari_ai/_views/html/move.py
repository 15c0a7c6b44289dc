"""Advice on a move as HTML."""

from collections.abc import Sequence

from hazari_ai._game.rules import Rules
from hazari_ai._reading.move_advice import Likely, MoveAdvice
from hazari_ai._views.html import html_of
from hazari_ai._views.html.markup import Html, bar, cards, heading, joined, note, panel, table
from hazari_ai._views.text.advice import opponents_text
from hazari_ai._views.text.move import (
    HOLDINGS_TITLE,
    chance_text,
    likely_text,
    method_remarks,
    move_worth_text,
    opponent_names,
    reading_remarks,
    standing_text,
)
from hazari_ai._views.text.words import kind_text


@html_of.register
def move_html(advice: MoveAdvice) -> Html:
    rules, names = advice.rules, opponent_names(advice.rules)
    rows = [
        (
            cards(move.group, small=True),
            kind_text(move.group, rules),
            bar(move.win_chance),
            f"takes this trick {move.win_chance:.0%}",
            standing_text(advice, move),
        )
        for move in advice.moves
    ]
    laid: list[str] = [cards(group, small=True) for group in advice.view.table]
    likely = zip(names, advice.likely_holdings, strict=True)
    held = [(name, holdings_html(holdings, rules)) for name, holdings in likely if holdings]
    return panel(
        note(f"Rules: {rules.name} · against {opponents_text(advice)}"),
        table([["This trick:", *(laid or ["you lead"])]]),
        heading("Best move:", move_worth_text(advice, advice.moves[0])),
        table(rows),
        *([heading(HOLDINGS_TITLE), table(held)] if held else []),
        *map(note, [*reading_remarks(advice, names), *method_remarks(advice)]),
    )


def holdings_html(holdings: Sequence[Likely], rules: Rules) -> Html:
    def one(likely: Likely) -> Html:
        group = likely_text(likely, rules) if likely.unsure else cards(likely.group, small=True)
        return joined([group, chance_text(likely.chance)], ": ")

    return joined(map(one, holdings), ", ")
