"""One deal, from the first lead to the scores. Seats are 0 to 3, in the order of play."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from hazari_ai._base import lazy
from hazari_ai._base.errors import IllegalMoveError
from hazari_ai._base.shown import Shown
from hazari_ai._base.statistics import Limits
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import bonus, is_troy, rank_group, strength
from hazari_ai._game.rules import Rules

ALL_INDI_SCORE = -30


def seats_from(leader: int) -> list[int]:
    """The four seats in the order of play, starting with this one."""
    return [(leader + turn) % SEATS for turn in range(SEATS)]


def beats(later: Group, earlier: Group, rules: Rules) -> bool:
    """Whether a group takes the trick from one that was laid before it."""
    margin = strength(later, rules) - strength(earlier, rules)
    return margin > 0 or (margin == 0 and rules.ties == "later")


def best_laid(groups: Sequence[Group], rules: Rules) -> int:
    """Which of these groups, in the order laid, holds the trick."""
    best = 0
    for index in range(1, len(groups)):
        if beats(groups[index], groups[best], rules):
            best = index
    return best


def legal_groups(
    unplayed: Sequence[Group], table: Sequence[Group], rules: Rules
) -> tuple[Group, ...]:
    """What a player may lay, of groups in partition order, on a trick that holds `table`."""
    if rules.order == "descending":
        return tuple(unplayed[:1])
    return tuple(group for group in unplayed if not table or len(group) == len(table[0]))


@dataclass(frozen=True)
class Trick:
    """A finished trick: `groups` in the order laid, from `leader` on."""

    leader: int
    groups: tuple[Group, ...]
    winner: int

    @classmethod
    def of(cls, leader: int, groups: Sequence[Group], rules: Rules) -> Trick:
        return cls(leader, tuple(groups), (leader + best_laid(groups, rules)) % SEATS)

    @property
    def points(self) -> int:
        return sum(group.points for group in self.groups)

    def laid_by(self, seat: int) -> Group:
        return self.groups[(seat - self.leader) % SEATS]


@dataclass(frozen=True)
class DealResult(Shown):
    """A finished deal. By now every card has been laid, so none of it is secret."""

    rules: Rules
    partitions: tuple[Partition, ...]
    leader: int
    declared: tuple[int, ...]  # the seats that declared All-Indi
    tricks: tuple[Trick, ...]

    @property
    def scores(self) -> tuple[int, ...]:
        """A score a seat, from seat 0."""
        return tuple(self._score(seat) for seat in range(SEATS))

    @property
    def laid(self) -> tuple[Group, ...]:
        """Every group, in the order laid."""
        return tuple(group for trick in self.tricks for group in trick.groups)

    @property
    def tricks_taken(self) -> tuple[int, ...]:
        return tuple(len(self._taken_by(seat)) for seat in range(SEATS))

    @property
    def troys_won(self) -> tuple[int, ...]:
        """How many tricks each seat took with a troy or quad."""
        return tuple(
            sum(is_troy(rank_group(t.laid_by(seat), self.rules)) for t in self._taken_by(seat))
            for seat in range(SEATS)
        )

    def to_frame(self) -> lazy.DataFrame:
        """A row for each group, in the order laid."""
        from pandas import DataFrame

        rows = [
            (number, seat, str(group), rank_group(group, self.rules).category, seat == trick.winner)
            for number, trick in enumerate(self.tricks, 1)
            for seat, group in zip(seats_from(trick.leader), trick.groups, strict=True)
        ]
        return DataFrame(rows, columns=["trick", "seat", "group", "category", "won"])

    def _taken_by(self, seat: int) -> list[Trick]:
        return [trick for trick in self.tricks if trick.winner == seat]

    def _score(self, seat: int) -> int:
        if seat in self.declared:
            return ALL_INDI_SCORE
        taken = self._taken_by(seat)
        if not taken:
            return -self.rules.bust_penalty
        return sum(winnings(trick, self.rules) for trick in taken)


def winnings(trick: Trick, rules: Rules) -> int:
    """What the winner of a trick scores for it."""
    return trick.points + bonus(rank_group(trick.laid_by(trick.winner), rules), rules)


class Deal:
    """A deal in progress, after any declarations and groups given. `take_turn` moves it on."""

    def __init__(
        self,
        partitions: Sequence[Partition],
        leader: int,
        rules: Rules,
        declared: Iterable[int] = (),
        laid: Iterable[Group] = (),
    ) -> None:
        self.rules = rules
        self.partitions = tuple(partitions)
        self.leader = leader  # the seat that leads the first trick
        self.declared: list[int] = []
        self.declined: list[int] = []  # the seats that let their turn to declare go by
        self.tricks: list[Trick] = []
        self.table: list[Group] = []  # the trick under way, in the order laid
        self.unplayed = [list(partition.groups) for partition in partitions]
        for seat in declared:
            self.declare(seat)
        for group in laid:
            self.lay(group)

    @property
    def trick_leader(self) -> int:
        return self.tricks[-1].winner if self.tricks else self.leader

    @property
    def turn(self) -> int:
        return (self.trick_leader + len(self.table)) % SEATS

    @property
    def is_over(self) -> bool:
        return not any(self.unplayed)

    @property
    def next_to_declare(self) -> int | None:
        """The next seat that is to say whether it declares All-Indi, if there is one."""
        may = filter(self.may_declare, seats_from(self.leader)) if self.rules.all_indi else ()
        return next((seat for seat in may if seat not in self.declined), None)

    def may_declare(self, seat: int) -> bool:
        """Whether a seat may declare All-Indi now."""
        before_play = not self.tricks and not self.table and seat not in self.declared
        return self.rules.all_indi and before_play and self.partitions[seat].is_all_indi

    def declare(self, seat: int) -> None:
        if not self.may_declare(seat):
            raise IllegalMoveError(
                "All-Indi is declared once, before the first trick, with groups that are all "
                "indi, under rules with all_indi"
            )
        self.declared.append(seat)

    def legal(self) -> tuple[Group, ...]:
        return legal_groups(self.unplayed[self.turn], self.table, self.rules)

    def lay(self, group: Group) -> None:
        if group not in self.legal():
            allowed = " or ".join(map(str, self.legal())) or "nothing, as the deal is over"
            raise IllegalMoveError(f"{group} cannot be laid now; expected {allowed}")
        self.unplayed[self.turn].remove(group)
        self.put_on_table(group)

    def put_on_table(self, group: Group) -> None:
        """Lay a group with no check, as is needed where its player's partition is not known."""
        self.table.append(group)
        if len(self.table) == SEATS:
            self.tricks.append(Trick.of(self.trick_leader, self.table, self.rules))
            self.table = []

    def result(self) -> DealResult:
        if not self.is_over:
            raise IllegalMoveError("the deal is not over")
        declared, tricks = tuple(self.declared), tuple(self.tricks)
        return DealResult(self.rules, self.partitions, self.leader, declared, tricks)


def trick_limits(rules: Rules) -> Limits:
    return Limits(0, rules.small_groups + 1)


@lru_cache(maxsize=64)
def score_limits(rules: Rules, players: int = 1) -> Limits:
    """Of some players' scores together. At best they take every trick with the top bonus."""
    bonus = max(rules.bonus_ace_troy, rules.bonus_face_troy, rules.bonus_top_colour_run)
    lowest = min(-rules.bust_penalty, ALL_INDI_SCORE if rules.all_indi else 0)
    points = sum(card.points for card in rules.deck)
    return Limits(players * lowest, points + trick_limits(rules).high * bonus)


def gain_limits(rules: Rules) -> Limits:
    """Of what one choice gains over another, for the chooser's side."""
    return score_limits(rules, len(rules.side_of(0))).of_difference
