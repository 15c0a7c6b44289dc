"""The ranked moves of a position as lines of plain text."""

from hazari_ai._advice.move_results import MoveAdvice
from hazari_ai._views.advice_text import loss_text, opponents_text, worth_text
from hazari_ai._views.words import aligned, cards_text, kind_text, rules_text


def move_lines(advice: MoveAdvice) -> list[str]:
    view, rules, best = advice.view, advice.rules, advice.moves[0]
    setting = [
        ("Rules", rules_text(rules)),
        ("Against", opponents_text(advice)),
        ("Trick", " | ".join(map(cards_text, view.table)) or "you lead"),
    ]
    rows = [
        (
            cards_text(move.group),
            kind_text(move.group, rules),
            f"takes this trick {move.win_chance:4.0%}",
            "best" if move is best else f"loses {loss_text(move)}",
        )
        for move in advice.moves
    ]
    lines = [*aligned(setting), "", f"Lay {cards_text(advice.best)}: {worth_text(best)}"]
    return [*lines, *aligned(rows), "", *remarks(advice)]


def remarks(advice: MoveAdvice) -> list[str]:
    lines, whose = [], "your side's" if advice.rules.partnership else "yours"
    if not all(move.is_clearly_behind for move in advice.moves[1:]):
        lines.append("The best is not yet told apart from every other; more samples may tell.")
    if advice.explained < 0.5:
        lines.append(
            "The assumed opponents would hardly have played so; the nearest hands are used."
        )
    lines.append(
        f"Points are {whose} for the whole deal, from {advice.samples:,} deals of the hidden "
        f"cards, seed {advice.seed}; ± is a 95% interval."
    )
    return lines
