"""What a review answers: a verdict on each decision, and each player's luck and skill."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hazari_ai._base import lazy
from hazari_ai._base.shown import Shown, views
from hazari_ai._base.statistics import Estimate, nan_to_none
from hazari_ai._formats.deals import PartialDeal
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import strength
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, laid_so_far
from hazari_ai._reading.move_advice import MoveAdvice

# The fewest points lost that earn each grade.
FAULTS = {"blunder": 20, "mistake": 8, "doubtful": 2}


def grade_of(loss: float, is_clear: bool) -> str:
    """The grade of a choice other than the best. Only a clear loss is a fault."""
    return next((grade for grade, least in FAULTS.items() if is_clear and loss >= least), "good")


@dataclass(frozen=True)
class Opponent:
    """The strategy that hints or a review take one seat for, and why."""

    seat: int
    player: str
    strategy: str
    # The caller gave the strategy, or the match record names it, or it stands in for a player of
    # the record whom we cannot simulate, or it is the default because there is no record.
    basis: Literal["given", "record", "stand-in", "default"]


@dataclass(frozen=True)
class Choice:
    """A partition or a group to lay, with its figures from fresh deals."""

    what: Partition | Group
    worth: Estimate  # the side's expected score for the deal
    win_chances: tuple[float, ...]  # of each group, to take its trick
    group_points: tuple[float, ...] = ()  # what each group of a partition wins on average
    declares: bool = False
    # After a play: what the side wins in each small trick in turn, then in the big one.
    trick_points: tuple[float, ...] = ()

    @property
    def points(self) -> float:
        return self.worth.value

    def __str__(self) -> str:
        return str(self.what) + (" (all-indi)" if self.declares else "")


@dataclass(frozen=True)
class Decision:
    """One choice against the best that was found from what its player could see."""

    deal: int  # from 1
    view: View = field(repr=False)
    chosen: Choice
    best: Choice
    gap: Estimate  # It comes from other deals than chose the best, so noise can make it negative.
    # For a play, what was read of the hidden hands.
    reading: MoveAdvice | None = field(default=None, repr=False, compare=False)
    is_for_match: bool = False  # whether it gave points up for a better chance to win the match

    @property
    def loss(self) -> float:
        return self.gap.value

    @property
    def loss_stderr(self) -> float:
        return self.gap.stderr

    @property
    def seat(self) -> int:
        return self.view.seat

    @property
    def trick(self) -> int | None:
        """From 1, or None for a partition."""
        return None if self.view.partition is None else len(self.view.tricks) + 1

    @property
    def grade(self) -> str:
        if self.chosen == self.best:
            return "best"
        grade = grade_of(self.loss, self.gap.low > 0)
        return "match play" if self.is_for_match and grade in FAULTS else grade

    @property
    def is_fault(self) -> bool:
        return self.grade in FAULTS

    @property
    def reason(self) -> str:
        """Why the best choice is better. Empty unless the loss is clear."""
        return views().reason_for(self)

    @property
    def gains(self) -> tuple[float, ...]:
        """What the best choice earns over the chosen: by group, or for a play by trick."""
        best, chosen = (each.group_points or each.trick_points for each in (self.best, self.chosen))
        return tuple(one - other for one, other in zip(best, chosen, strict=True))

    @property
    def other_gain(self) -> float:
        """The part of the loss that `gains` leaves out, such as that from busts."""
        return self.best.points - self.chosen.points - sum(self.gains)

    @property
    def open_tricks(self) -> tuple[int, ...]:
        """The tricks that were not yet finished, as indices into `trick_points`."""
        big = self.view.rules.small_groups
        sizes = [trick.groups[0].is_big for trick in self.view.tricks]
        return (*range(sizes.count(False), big), *([big] if True not in sizes else []))

    @property
    def alike_groups(self) -> tuple[bool, ...]:
        """By slot, whether both partitions have a group of the same strength and points."""
        best, chosen, rules = self.best.what, self.chosen.what, self.view.rules
        assert isinstance(best, Partition) and isinstance(chosen, Partition)
        return tuple(
            (strength(one, rules), one.points) == (strength(other, rules), other.points)
            for one, other in zip(best, chosen, strict=True)
        )


@dataclass(frozen=True)
class PlayerReview:
    """Sums over the whole deals, in points. Exactly: score = par + skill + luck.

    The luck has two parts, `equal_card_luck` and `other_luck`.

    A deal that was typed in part has no score. It adds to `partial_skill` and to the counts.
    """

    seat: int
    player: str
    score: int
    par: float  # the mean score of the four players
    skill: float  # minus the sum of the losses
    skill_stderr: float  # also the error of `luck`, which is what skill leaves over
    luck: float
    card_luck: float  # what the hands, arranged best, were worth above par against the opponents
    card_luck_stderr: float
    equal_card_luck: float  # what they were worth among four `equilibrium`
    equal_card_luck_stderr: float
    other_luck: float  # the rest of `luck`: how the other hands lay, and how they were played
    other_luck_stderr: float
    decisions: int
    doubtful: int
    mistakes: int
    blunders: int
    partial_skill: float = 0.0  # minus the sum of the losses in such deals
    partial_skill_stderr: float = 0.0

    def estimate(self, part: str) -> Estimate:
        """One of the fields that have a standard error, such as `"skill"`, with its interval."""
        return Estimate.of(getattr(self, part), getattr(self, f"{part}_stderr"))


@dataclass(frozen=True, repr=False)
class Review(Shown):
    """The decisions of some deals, in the order made. Seats are 0 to 3."""

    rules: Rules
    names: tuple[str, ...]  # by seat
    deals: tuple[DealResult | PartialDeal, ...]
    decisions: tuple[Decision, ...]
    opponents: tuple[Opponent, ...]  # the seats that a reviewed player faced
    play: str
    is_quick_trained: bool
    samples: int
    seed: int
    _equal_card_luck: Mapping[int, Estimate] = field(hash=False)  # by seat
    assumed_leaders: tuple[int, ...] = ()  # the typed deals whose first line was taken to lead

    @property
    def against(self) -> str:
        """The opponents' strategy, or where they differ one a seat, with commas between."""
        names = [each.strategy for each in self.opponents]
        return names[0] if len(set(names)) == 1 else ",".join(names)

    @property
    def players(self) -> tuple[PlayerReview, ...]:
        """The luck and skill of each player who was reviewed."""
        return tuple(map(self._player, sorted({each.seat for each in self.decisions})))

    @property
    def partial_deals(self) -> tuple[int, ...]:
        """The numbers, from 1, of the deals of which only some partitions are known."""
        numbered = enumerate(self.deals, 1)
        return tuple(n for n, deal in numbered if isinstance(deal, PartialDeal) and any(deal.hands))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "rules": self.rules.to_dict(),
            "against": self.against,
            "opponents": [dict(vars(each)) for each in self.opponents],
            "play": self.play,
            "quick_trained": self.is_quick_trained,
            "seed": self.seed,
            "samples": self.samples,
            "deals": len(self.deals),
            "partial_deals": list(self.partial_deals),
            "assumed_leaders": list(self.assumed_leaders),
            "players": [_without_nan(vars(player)) for player in self.players],
            "decisions": [
                _without_nan(self._row(each)) | {"play": _play_details(each)}
                for each in self.decisions
            ],
        }

    def to_frame(self) -> lazy.DataFrame:
        """A row for each decision."""
        from pandas import DataFrame

        return DataFrame(map(self._row, self.decisions)).astype({"trick": "Int64"})

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """The parts of each player's score, with 95% intervals."""
        return views().to_plot(self, ax)

    def __str__(self) -> str:
        return views().to_text(self)

    def __repr__(self) -> str:
        return f"<Review deals={len(self.deals)} decisions={len(self.decisions)}>"

    def _player(self, seat: int) -> PlayerReview:
        made = [each for each in self.decisions if each.seat == seat]
        unscored = set(self.partial_deals)
        own = [each for each in made if each.deal not in unscored]
        partial = [each for each in made if each.deal in unscored]
        whole = [deal for deal in self.deals if isinstance(deal, DealResult)]
        hands = [each.best for each in own if each.trick is None]
        score = sum(deal.scores[seat] for deal in whole)
        par = sum(sum(deal.scores) for deal in whole) / SEATS
        skill = 0.0 - sum(each.loss for each in own)  # Plain negation could give -0.0.
        grades = [each.grade for each in made]
        # Each decision is judged on deals of its own, so the errors add in quadrature.
        skill_stderr = math.hypot(*(each.loss_stderr for each in own))
        cards = self._equal_card_luck[seat]
        return PlayerReview(
            seat,
            self.names[seat],
            score,
            par,
            skill,
            skill_stderr,
            luck=score - par - skill,
            card_luck=sum(best.points for best in hands) - par * len(self.rules.side_of(seat)),
            card_luck_stderr=math.hypot(*(best.worth.stderr for best in hands)),
            equal_card_luck=cards.value,
            equal_card_luck_stderr=cards.stderr,
            other_luck=score - par - skill - cards.value,
            other_luck_stderr=math.hypot(skill_stderr, cards.stderr),
            decisions=len(made),
            doubtful=grades.count("doubtful"),
            mistakes=grades.count("mistake"),
            blunders=grades.count("blunder"),
            partial_skill=0.0 - sum(each.loss for each in partial),
            partial_skill_stderr=math.hypot(*(each.loss_stderr for each in partial)),
        )

    def _row(self, decision: Decision) -> dict[str, Any]:
        return {
            "deal": decision.deal,
            "trick": decision.trick,
            "seat": decision.seat,
            "player": self.names[decision.seat],
            "chosen": str(decision.chosen),
            "best": str(decision.best),
            "points": decision.chosen.points,
            "stderr": decision.chosen.worth.stderr,
            "loss": decision.loss,
            "loss_stderr": decision.loss_stderr,
            "grade": decision.grade,
            "reason": decision.reason,
        }


def _play_details(decision: Decision) -> dict[str, Any] | None:
    """A play's position, as `hazari move` takes it, and what was read from it."""
    view, reading = decision.view, decision.reading
    if view.partition is None or reading is None:
        return None
    read = reading.to_dict()
    return {
        "position": {
            "partition": [list(map(str, group)) for group in view.partition],
            "laid": [list(map(str, group)) for group in laid_so_far(view)],
            "seat": view.place,
            "declared": [(seat - view.leader) % SEATS + 1 for seat in view.declared],
        },
        **{name: read[name] for name in ("exact", "explained", "holdings")},
        "trick_points": list(decision.chosen.trick_points),
        "best_trick_points": list(decision.best.trick_points),
    }


def _without_nan(row: dict[str, Any]) -> dict[str, Any]:
    return {name: nan_to_none(value) for name, value in row.items()}
