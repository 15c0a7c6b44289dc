"""A review in a notebook: luck and skill, then the costliest faults as cards."""

from collections.abc import Sequence

from hazari_ai._game.partition import Partition
from hazari_ai._review.results import Choice, Decision, Review
from hazari_ai._views.html import html_of
from hazari_ai._views.html.markup import (
    Html,
    cards,
    chart,
    heading,
    joined,
    note,
    panel,
    split,
    table,
    tag,
    wrapping,
)
from hazari_ai._views.html.move import holdings_html
from hazari_ai._views.text.review import (
    deal_notes,
    decision_loss_text,
    declared_rows,
    judged_text,
    likely_groups,
    method_text,
    player_rows,
    points_rows,
    stage_text,
    table_notes,
    tricks_so_far,
)

_MOST_FAULTS = 10


@html_of.register
def review_html(review: Review) -> Html:
    head, *rows = player_rows(review)
    faults = sorted((each for each in review.decisions if each.is_fault), key=lambda d: -d.loss)
    shown = faults[:_MOST_FAULTS]
    return panel(
        heading("Review", f"under {review.rules.name}, {judged_text(review)}"),
        table(rows, head, right=range(1, len(head))),
        *map(note, table_notes(review)),
        *map(note, deal_notes(review)),
        chart(review.plot, "The parts of each player's score"),
        *(_fault(each, review) for each in shown),
        note(f"{len(shown)} of {len(faults)} faults are shown; to_frame() has every decision."),
        note(method_text(review)),
    )


def _fault(decision: Decision, review: Review) -> Html:
    names = review.names
    loss, name = decision_loss_text(decision, review.rules), names[decision.seat]
    where = f"by {name}, deal {decision.deal}, {stage_text(decision)}: loses {loss}"
    title = heading(decision.grade.capitalize(), where)
    rows = [("chosen", _choice(decision.chosen)), ("better", _choice(decision.best))]
    if decision.trick is None:
        return tag("div", title, table(rows), note(decision.reason))
    head, *points = points_rows(decision)
    choices = [
        [row[0], shown, *row[1:]] for row, (_, shown) in zip(points, rows[::-1], strict=True)
    ]
    by_trick = table(choices, ["", "points in", *head[1:]], right=range(2, len(head) + 1))
    return tag("div", title, _position(decision, names), by_trick, note(decision.reason))


def _position(decision: Decision, names: Sequence[str]) -> Html:
    view = decision.view
    rows: list[Sequence[str]] = [*declared_rows(view, names)]
    for title, laid, outcome in tricks_so_far(view, names):
        groups = [joined([name, cards(group, small=True)], " ") for name, group in laid]
        rows.append((title, wrapping([*groups, outcome] if outcome else groups)))
    rows.append(("In hand", split(view.unplayed)))
    rows += [
        (f"{name} likely has", holdings_html(held, view.rules))
        for name, held in likely_groups(decision, names)
    ]
    return table(rows)


def _choice(choice: Choice) -> Html:
    groups = choice.what.groups if isinstance(choice.what, Partition) else (choice.what,)
    return joined([split(groups), " All-Indi" * choice.declares])
