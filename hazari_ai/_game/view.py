"""What one player at the table can see, and the one driver that asks players for their moves.

A strategy is given a view and nothing else. An opening view is the one with which it arranged.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hazari_ai._game.cards import SEATS, Cards, Group, Hand
from hazari_ai._game.deal import Deal, DealResult, Trick, beats, best_laid, legal_groups
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules


class _OnDemand:
    """A field that may be given as a function, which is called when the field is first read.

    Few strategies look at earlier deals, and making them takes longer than playing them.
    """

    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        if view is None:
            return ()
        if callable(given := vars(view)["history"]):
            vars(view)["history"] = given()
        return vars(view)["history"]

    def __set__(self, view: View, value: object) -> None:
        vars(view)["history"] = value


@dataclass(frozen=True)
class View:
    """One player's knowledge. Seats are 0 to 3 in the order of play, and fixed for a match.

    >>> import hazari_ai as hz
    >>> view = hz.View(hz.Rules(), hz.Hand("AKQJT.A87.A53.82"), table=(hz.Group("9H 9D 4C"),))
    >>> view.would_take(hz.Group("KS QS JS")), view.would_take(hz.Group("8H 8C 5D"))
    (True, False)
    """

    rules: Rules
    hand: Hand
    seat: int = 0
    leader: int = 0  # the seat that leads the deal's first trick
    totals: tuple[int, ...] = (0, 0, 0, 0)  # a total a seat, before this deal
    # The match's earlier deals.
    history: tuple[DealResult, ...] = _OnDemand()  # type: ignore[assignment]
    partition: Partition | None = None  # the player's own, once it is locked
    declared: tuple[int, ...] = ()  # the seats that have declared All-Indi
    tricks: tuple[Trick, ...] = ()  # this deal's finished tricks
    table: tuple[Group, ...] = ()  # the trick under way, in the order laid

    @property
    def place(self) -> int:
        """The player's place in the first trick, from 1 (the leader) to 4."""
        return (self.seat - self.leader) % SEATS + 1

    @property
    def unplayed(self) -> tuple[Group, ...]:
        """The player's groups still in hand: small ones from the strongest down, then the big."""
        laid = [*(trick.laid_by(self.seat) for trick in self.tricks), *self.table]
        return tuple(group for group in self.partition or () if group not in laid)

    @property
    def legal(self) -> tuple[Group, ...]:
        """The groups that may be laid now, in the same order."""
        return legal_groups(self.unplayed, self.table, self.rules)

    @property
    def unseen(self) -> Cards:
        """The cards that are still in the other players' hands."""
        return Cards(set(self.rules.deck).difference(self.hand, *laid_so_far(self)))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"history": self.history}

    def would_take(self, group: Group) -> bool:
        """Whether a group would take the trick as it stands."""
        if not self.table:
            return True
        return beats(group, self.table[best_laid(self.table, self.rules)], self.rules)


def view_during(deal: Deal, opening: View) -> View:
    """A player's view of a deal under way, from the view that they arranged with."""
    return replace(
        opening,
        partition=deal.partitions[opening.seat],
        declared=tuple(deal.declared),
        tricks=tuple(deal.tricks),
        table=tuple(deal.table),
    )


def laid_so_far(deal: Deal | View) -> tuple[Group, ...]:
    """Every group that has been laid, in order."""
    return (*(group for trick in deal.tricks for group in trick.groups), *deal.table)


def take_turn(
    deal: Deal,
    openings: Sequence[View],
    play: Callable[[View], Group],
    declares: Callable[[View], bool] | None = None,
) -> None:
    """Ask the next player about All-Indi, or else for a group. A forced group is laid unasked.

    Without `declares`, nobody is asked about All-Indi.
    """
    if declares is not None and (seat := deal.next_to_declare) is not None:
        if declares(view_during(deal, openings[seat])):
            deal.declare(seat)
        else:
            deal.declined.append(seat)
    elif len(legal := deal.legal()) == 1:
        deal.lay(legal[0])
    else:
        deal.lay(play(view_during(deal, openings[deal.turn])))


def choices_in(
    played: DealResult, seat: int | None = None, totals: tuple[int, ...] = (0,) * SEATS
) -> list[tuple[View, Group]]:
    """Each turn at which a seat, or any seat, had a choice of groups, and the one that it laid."""
    rules, leader, choices = played.rules, played.leader, []
    openings = [View(rules, played.partitions[at].hand, at, leader, totals) for at in range(SEATS)]

    def as_played(view: View) -> Group:
        group = played.tricks[len(view.tricks)].laid_by(view.seat)
        if seat in (None, view.seat):
            choices.append((view, group))
        return group

    deal = Deal(played.partitions, leader, rules, played.declared)
    while not deal.is_over:
        take_turn(deal, openings, as_played)
    return choices
