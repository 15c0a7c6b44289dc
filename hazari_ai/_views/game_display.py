"""The rules, cards, deals and matches, as text and as HTML.

Play is worded only from a player's `View` or a finished deal, so no hidden card can be shown.
"""

from collections.abc import Sequence
from functools import partial

from hazari_ai._advice.results import Comparison
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS, SUIT_SYMBOLS, Cards, Group, Hand
from hazari_ai._game.deal import DealResult, Trick
from hazari_ai._game.match import MatchResult, by_side
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import Tier, tiers_by_size
from hazari_ai._game.rules import VARIANTS, Rules, assignments_of, describe
from hazari_ai._game.view import View
from hazari_ai._views import html, html_of, lines_of, reason_of, to_plot
from hazari_ai._views.colours import GREEN
from hazari_ai._views.html import Html
from hazari_ai._views.phrases import Words
from hazari_ai._views.phrases.why import comparison_text
from hazari_ai._views.wording import (
    aligned,
    cards_text,
    counted,
    kind_text,
    padded,
    side_name,
    width_of,
)

_WIDEST_GROUP = len("10♠ 10♥ 10♦ 10♣")
_SEAT_NAMES = tuple(side_name([seat]) for seat in range(SEATS))
_MOST_DEALS_LISTED = 30


def play_lines(view: View, names: Sequence[str]) -> list[str]:
    """All that has been said and laid in a deal. Later play only adds lines."""
    lines = [f"{names[seat]}: All-Indi!" for seat in view.declared]
    for number, trick in enumerate(view.tricks, 1):
        lines += _trick_lines(number, trick.leader, trick.groups, view.rules, names)
        for_nobody = ", which go to nobody" if trick.winner in view.declared else ""
        lines.append(f"  Taken by {names[trick.winner]}: {trick.points} points{for_nobody}")
    if view.table:
        leader = view.tricks[-1].winner if view.tricks else view.leader
        lines += _trick_lines(len(view.tricks) + 1, leader, view.table, view.rules, names)
    return lines


def open_lines(view: View, names: Sequence[str], totals: Sequence[int], deal: int) -> list[str]:
    """What is open to the whole table in the deal of this number."""
    title = heading(view, names, deal)
    return [title, *play_lines(view, names), totals_text(totals, view.rules, names)]


def heading(view: View, names: Sequence[str], deal: int | None = None) -> str:
    is_tied = max(by_side(view.totals, view.rules)) >= view.rules.target
    title = f"Deal {deal or len(view.history) + 1}" + (", to break the tie" if is_tied else "")
    order = ", ".join(names[(view.leader + step) % SEATS] for step in range(SEATS))
    return f"== {title}. Order of play: {order} =="


def hand_lines(hand: Hand) -> list[str]:
    """A hand sorted by rank, to show its troys and runs, then by suit, to show its colours."""
    suits = [[card for card in hand if card.suit == suit] for suit in range(len(SUIT_SYMBOLS))]
    by_suit = "   ".join(cards_text(cards) for cards in suits if cards)
    return [f"Your hand: {cards_text(hand)}", f"  by suit: {by_suit}"]


def choice_lines(view: View) -> list[str]:
    """The groups that may be laid, numbered."""
    rows = [
        (f"{number})", cards_text(group), kind_text(group, view.rules), _takes_text(group, view))
        for number, group in enumerate(view.legal, 1)
    ]
    kept = " | ".join(cards_text(group) for group in view.unplayed if group not in view.legal)
    also = f" (you also hold {kept})" if kept else ""
    return [f"Your {'turn' if view.table else 'lead'}{also}:", *aligned(rows)]


def totals_text(totals: Sequence[int], rules: Rules, names: Sequence[str]) -> str:
    sides = zip(_side_names(rules, names), by_side(totals, rules), strict=True)
    listed = ", ".join(f"{name}: {total}" for name, total in sides)
    return f"Totals, playing to {rules.target}: {listed}"


def score_lines(deal: DealResult, totals: Sequence[int], names: Sequence[str]) -> list[str]:
    sides = by_side(totals, deal.rules) * (SEATS // len(deal.rules.sides))
    rows = [(names[seat], f"{deal.scores[seat]:+}", str(sides[seat])) for seat in range(SEATS)]
    total = "side's total" if deal.rules.partnership else "total"
    return ["Scores:", *aligned([("", "deal", total), *rows], right=[1, 2])]


def ending_text(result: MatchResult, names: Sequence[str]) -> str:
    if result.winner is None:
        return f"The match is stopped, unfinished, after {len(result.deals):,} deals."
    total = result.side_totals[result.winner]
    how = ", on the tie-break" if result.side_totals.count(total) > 1 else ""
    return f"Match won by {_side_names(result.rules, names)[result.winner]} with {total}{how}."


def _side_names(rules: Rules, names: Sequence[str]) -> list[str]:
    return [" and ".join(names[seat] for seat in side) for side in rules.sides]


def _takes_text(group: Group, view: View) -> str:
    return "beats the table" if view.table and view.would_take(group) else ""


def _trick_lines(
    number: int, leader: int, groups: Sequence[Group], rules: Rules, names: Sequence[str]
) -> list[str]:
    width = max(map(width_of, names))
    return [f"Trick {number}:"] + [
        f"  {padded(names[(leader + turn) % SEATS], width)}  {cards_text(group):{_WIDEST_GROUP}}  "
        + kind_text(group, rules)
        for turn, group in enumerate(groups)
    ]


@lines_of.register
def _comparison_lines(result: Comparison) -> list[str]:
    rows = [(cards_text(group), kind_text(group, result.rules)) for group in result.groups]
    winner = cards_text(result.groups[result.winner])
    return [*aligned(rows), f"{winner} takes the trick: {result.reason}."]


@reason_of.register
def _comparison_reason(result: Comparison) -> str:
    return comparison_text(result, Words("en"))


def rules_lines(rules: Rules) -> list[str]:
    lines = [f"Rules: {rules.name}", *aligned(describe(rules))]
    for size, of_size in tiers_by_size(rules).items():
        title = f"{size.capitalize()} groups, from the strongest down:"
        lines += ["", title, *aligned([_tier_row(tier) for tier in of_size])]
    variants = [(name, ", ".join(assignments_of(sets))) for name, sets in VARIANTS.items()]
    return [*lines, "", "Variants, as in --rules traditional,short:", *aligned(variants)]


def _tier_row(tier: Tier) -> tuple[str, ...]:
    return tier.kind.replace("-", " "), cards_text(tier.strongest), "to", cards_text(tier.weakest)


@html_of.register
def cards_html(held: Cards) -> Html:
    return html.panel(html.cards(held))


@html_of.register
def partition_html(partition: Partition) -> Html:
    return html.panel(groups_html(partition))


def groups_html(partition: Partition, *below: Sequence[str]) -> Html:
    """Each group as a little table: its cards, its category, and its entry of each row `below`."""
    kinds = [kind_text(group, partition.rules) for group in partition]
    columns = zip(map(html.cards, partition), kinds, *below, strict=True)
    return html.wrapping(html.table([cell] for cell in column) for column in columns)


@html_of.register
def deal_html(deal: DealResult) -> Html:
    rows = [
        [f"trick {number}", *(_laid(trick, seat, deal.rules) for seat in range(SEATS))]
        for number, trick in enumerate(deal.tricks, 1)
    ]
    scores = [
        html.tag("b", str(score), " (declared All-Indi)" if seat in deal.declared else "")
        for seat, score in enumerate(deal.scores)
    ]
    return html.panel(html.table([*rows, ["score", *scores]], head=["", *_SEAT_NAMES]))


def _laid(trick: Trick, seat: int, rules: Rules) -> Html:
    group = trick.laid_by(seat)
    words = kind_text(group, rules) + (", led" if seat == trick.leader else "")
    taken = html.tag("b", f" ★ takes {trick.points}") if seat == trick.winner else ""
    edge = GREEN if taken else "transparent"
    return html.tag(
        "div",
        html.cards(group, small=True),
        html.tag("div", words, taken),
        style=f"padding:3px 5px;border:2px solid {edge};border-radius:6px",
    )


@html_of.register
def record_html(record: MatchRecord) -> Html:
    return match_html(record.replay(), record.players)


@html_of.register
def match_html(match: MatchResult, players: Sequence[str] = ()) -> Html:
    regular = len(match.deals) - match.tie_break_deals
    rows = [
        [f"deal {number}" + (" (tie-break)" if number > regular else ""), *map(str, deal.scores)]
        for number, deal in enumerate(match.deals, 1)
    ]
    totals: list[str] = [html.tag("b", cell) for cell in ("total", *map(str, match.totals))]
    names: list[Sequence[str]] = [["player", *players]] if players else []
    listed = [*names, *rows[-_MOST_DEALS_LISTED:], totals]
    return html.panel(
        html.heading(_outcome(match, players), f"{match.rules.name}, to {match.rules.target:,}"),
        html.chart(partial(to_plot, match, players=players), "The race to the target"),
        html.table(listed, head=["", *_SEAT_NAMES], right=range(1, SEATS + 1)),
        html.note("Earlier deals are left out.") if len(rows) > _MOST_DEALS_LISTED else "",
    )


def _outcome(match: MatchResult, players: Sequence[str]) -> str:
    played = f"after {counted(len(match.deals), 'deal')}"
    if match.winner is not None:
        return f"Won by {side_name(match.rules.sides[match.winner], players)} {played}."
    return f"{'Stopped unfinished' if match.is_over else 'Under way'} {played}."
