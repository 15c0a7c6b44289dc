"""Advice on a move, with what was read of the hidden hands, as text and as HTML."""

from collections.abc import Sequence

from hazari_ai._game.rules import Rules
from hazari_ai._reading.move_advice import Likely, MoveAdvice, ScoredMove
from hazari_ai._views import html, html_of, lines_of
from hazari_ai._views.advice_display import HINT_TITLE, loss_text, opponents_text, worth_text
from hazari_ai._views.html import Html
from hazari_ai._views.wording import aligned, cards_text, counted, kind_text, listed, rules_text

_HOLDINGS_TITLE = "What the others probably hold:"
_TOO_CLOSE = "Equal moves cannot be told apart on these deals; more samples may tell."
_EQUAL = "equal to the best"
_UNEXPLAINED = (
    "Warning: the assumed opponents would hardly have played so without a slip, "
    "so this advice is less sure."
)


@lines_of.register
def move_lines(advice: MoveAdvice) -> list[str]:
    setting, moves = aligned(_setting_rows(advice)), aligned(_move_rows(advice))
    read = _reading_lines(advice, _opponent_names(advice.rules))
    return [*setting, "", _title(advice), *moves, "", *read, "", *_method_remarks(advice)]


@html_of.register
def move_html(advice: MoveAdvice) -> Html:
    bars = (html.bar(move.win_chance) for move in advice.moves)
    moves = [(*row[:2], bar, *row[2:]) for row, bar in zip(_move_rows(advice), bars, strict=True)]
    remarks = [*_reading_lines(advice, _opponent_names(advice.rules)), *_method_remarks(advice)]
    parts = (html.table(_setting_rows(advice)), html.heading(_title(advice)), html.table(moves))
    return html.with_cards(html.panel(*parts, *map(html.note, remarks)))


def _setting_rows(advice: MoveAdvice) -> list[tuple[str, str]]:
    return [
        ("Rules", rules_text(advice.rules)),
        ("Against", opponents_text(advice)),
        ("Trick", " | ".join(map(cards_text, advice.view.table)) or "you lead"),
    ]


def _title(advice: MoveAdvice) -> str:
    return f"Lay {cards_text(advice.best)}: {_worth_text(advice, advice.moves[0])}"


def _move_rows(advice: MoveAdvice) -> list[tuple[str, ...]]:
    return [
        (
            cards_text(move.group),
            kind_text(move.group, advice.rules),
            f"takes this trick {move.win_chance:4.0%}",
            _standing_text(advice, move),
        )
        for move in advice.moves
    ]


def move_hint(advice: MoveAdvice, names: Sequence[str]) -> list[str]:
    """`names` are the opponents', in the order of play."""
    rows = [
        (
            f"{advice.view.legal.index(move.group) + 1})",
            cards_text(move.group),
            f"takes the trick {move.win_chance:4.0%}",
            (_worth_text if move.group == advice.best else _standing_text)(advice, move),
        )
        for move in advice.moves
    ]
    title = "Hint, best first:" if advice.exact else HINT_TITLE
    return [title, *aligned(rows), *_reading_lines(advice, names), *_match_remarks(advice)]


def _opponent_names(rules: Rules) -> tuple[str, str, str]:
    opposite = "your partner" if rules.partnership else "the player opposite"
    return "the next player", opposite, "the player before you"


def _worth_text(advice: MoveAdvice, move: ScoredMove) -> str:
    if not advice.exact:
        return worth_text(move)
    points = f"{move.points:.1f} points"
    if move.match_chance is None:
        return points
    return f"{move.match_chance:.1%} to win the match, {points}"


def _standing_text(advice: MoveAdvice, move: ScoredMove) -> str:
    """How a move stands beside the best."""
    if move.group == advice.best:
        return "best"
    if not advice.exact:
        return f"loses {loss_text(move)}" if move.is_clearly_behind else _EQUAL
    if move.match_behind is not None and round(move.match_behind, 3) > 0:
        return f"loses {move.match_behind:.1%}"
    unit = "" if move.match_behind is None else " points"
    return f"loses {move.behind:.1f}{unit}" if round(move.behind, 1) > 0 else _EQUAL


def _chance_text(chance: float) -> str:
    """A reading allows for slips, so it never claims to be certain."""
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _likely_text(likely: Likely, rules: Rules) -> str:
    """A card whose suit is unsure shows only its rank, so the group's kind has to be said."""
    shown = (
        card.rank_name if card in likely.unsure else cards_text([card]) for card in likely.group
    )
    return " ".join(shown) + (f" ({kind_text(likely.group, rules)})" if likely.unsure else "")


def holdings_text(holdings: Sequence[Likely], rules: Rules) -> str:
    return ", ".join(
        f"{_likely_text(each, rules)}: {_chance_text(each.chance)}" for each in holdings
    )


def _reading_lines(advice: MoveAdvice, names: Sequence[str]) -> list[str]:
    held = zip(names, advice.likely_holdings, strict=True)
    likely = [f"  {name} has {holdings_text(each, advice.rules)}" for name, each in held if each]
    lines = [_HOLDINGS_TITLE, *likely] if likely else ["No hidden group stands out as likely."]
    lines += _style_remarks(advice, names)
    if advice.stand_ins:
        lines.append(
            f"A fitted profile stands in for {listed(advice.stand_ins)}, which would be too slow "
            "to read directly."
        )
    return lines + ([_UNEXPLAINED] if advice.is_unexplained else [])


def _style_remarks(advice: MoveAdvice, names: Sequence[str]) -> list[str]:
    """Opponents of one mix share their style, and so a line."""
    whose: dict[str, list[str]] = {}
    for name, styles in zip(names, advice.styles, strict=True):
        if len(styles) > 1:
            style, chance = next(iter(styles.items()))
            whose.setdefault(f"{style} ({_chance_text(chance)})", []).append(name)
    return [
        f"The likeliest style of {'all three' if len(who) == len(names) else listed(who)} "
        f"is now {style}."
        for style, who in whose.items()
    ]


def _match_remarks(advice: MoveAdvice) -> list[str]:
    shown = (advice.moves[0].match_worth, *(move.match_gap for move in advice.moves))
    margin = max((each.margin for each in shown if each), default=0)
    if not advice.exact or round(margin, 3) == 0:
        return []
    return [f"Later deals are simulated, so match chances are good to {margin:.1%}."]


def _method_remarks(advice: MoveAdvice) -> list[str]:
    points = "Points are " + ("your side's" if advice.rules.partnership else "yours")
    if advice.exact:
        deals = counted(advice.samples, "likely deal")
        listing = f"{points} for the whole deal, from {deals} of the hidden cards, all listed."
        return [listing, *_match_remarks(advice)]
    deals = counted(advice.samples, "deal")
    sampling = f"{points} for the whole deal, from {deals} of the hidden cards, seed {advice.seed}"
    is_clear = all(move.is_clearly_behind for move in advice.moves[1:])
    return [*([] if is_clear else [_TOO_CLOSE]), f"{sampling}; ± is a 95% interval."]
