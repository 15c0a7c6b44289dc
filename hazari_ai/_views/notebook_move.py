"""The ranked moves of a position as HTML."""

from hazari_ai._advice.move_results import MoveAdvice
from hazari_ai._views.advice_text import loss_text, opponents_text, worth_text
from hazari_ai._views.markup import Html, bar, cards, heading, note, panel, table
from hazari_ai._views.move_text import remarks
from hazari_ai._views.words import kind_text


def move_html(advice: MoveAdvice) -> Html:
    rules, best = advice.rules, advice.moves[0]
    rows = [
        (
            cards(move.group, small=True),
            kind_text(move.group, rules),
            bar(move.win_chance),
            f"takes this trick {move.win_chance:.0%}",
            "best" if move is best else f"loses {loss_text(move)}",
        )
        for move in advice.moves
    ]
    laid: list[str] = [cards(group, small=True) for group in advice.view.table]
    against = opponents_text(advice)
    return panel(
        note(f"Rules: {rules.name} · against {against}"),
        table([["This trick:", *(laid or ["you lead"])]]),
        heading("Best move:", worth_text(best)),
        table(rows),
        *map(note, remarks(advice)),
    )
