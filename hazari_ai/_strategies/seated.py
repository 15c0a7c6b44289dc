"""A strategy in its seat: asking it in Python, and checking its answers before a kernel sees them.

Every fault names the strategy and the hand.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from hazari_ai._base.errors import HazariError, StrategyError
from hazari_ai._engine.arranging.arrange import pack_hands
from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, SLOTS
from hazari_ai._engine.tables import layout_for, tables_for
from hazari_ai._formats.notation import parse_group, parse_partition
from hazari_ai._game.cards import BIG, DECK, SEATS, SMALL, Card, Cards, Group
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View, take_turn
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.users import describe_exception
from hazari_ai._strategies.views import Views, as_batch

_Method = Callable[..., Any]
_WHOLE = (Card, Cards, Partition, str, bytes, bool, Mapping)  # These need no unpacking.


class Seated:
    """Fresh objects of one strategy, for one seat or for one batch. Their answers are checked."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    @cached_property
    def _arranger(self) -> Any:
        return self.strategy.arranger.new()

    @cached_property
    def _player(self) -> Any:
        # A class that fills both roles is one object, so that it can keep notes for the play.
        is_one = self.strategy.player is self.strategy.arranger
        return self._arranger if is_one else self.strategy.player.new()

    def arrange(self, view: View, rng: Generator) -> Partition:
        role = self.strategy.arranger
        if role.arranges_many:
            return to_partition(view.hand, self.arrange_many(as_batch([view]), rng)[0], view.rules)
        answer = _ask(role, view, self._arranger.arrange, rng)
        partition: Partition = _read(role, view, "partition", parse_partition, answer)
        if partition.hand != view.hand:
            raise _fault(role, view, f"gave a partition of other cards, {partition},")
        return partition

    def declares(self, view: View) -> bool:
        method = getattr(self._arranger, "declares", None)
        return method is not None and bool(_ask(self.strategy.arranger, view, method))

    def play(self, view: View, rng: Generator) -> Group:
        role, legal = self.strategy.player, view.legal
        if role.plays_many:
            return legal[min(self.play_many(as_batch([view]), rng)[0], len(legal) - 1)]
        answer = _ask(role, view, self._player.play, rng)
        is_read = isinstance(answer, Group)
        group: Group = answer if is_read else _read(role, view, "group", parse_group, answer)
        if group not in legal:
            allowed = " or ".join(map(str, legal))
            raise _fault(role, view, f"laid {group}, where only {allowed} may be laid,")
        return group

    def arrange_many(self, views: Views, rng: Generator) -> Array:
        """The picks [row, slot] of a valid partition of each hand."""
        role, rules, hands = self.strategy.arranger, views.rules, views._hands
        answer = _ask_many(role, self._arranger.arrange_many, views, rng, hands.shape)
        is_in = answer[:, None, :] == np.arange(SLOTS)[:, None]
        sizes = [SMALL] * rules.small_groups + [0] * (BIG_SLOT - rules.small_groups) + [BIG]
        has_sizes = (is_in.sum(axis=2) == sizes).all(axis=1)
        if not has_sizes.all():
            row = int(has_sizes.argmin())
            expected = f"{SMALL} cards in each of 0 to {rules.small_groups - 1}, and {BIG} in 3"
            raise _fault(role, views[row], f"gave {answer[row].tolist()}, not {expected},")
        picks: Array = layout_for(rules.cards)["pick"][is_in @ (1 << np.arange(rules.cards))]
        _, is_valid = pack_hands(tables_for(rules), hands, picks)
        if not is_valid.all():
            # Reading the partition under the plain rules raises, and says what is wrong with it.
            row = int(is_valid.argmin())
            groups = [
                [DECK[card] for card in hands[row, each]] for each in is_in[row] if each.any()
            ]
            _read(role, views[row], "partition", parse_partition, groups)
        return picks

    def play_many(self, views: Views, rng: Generator) -> Array:
        """The column of a legal group for each row."""
        role, legal = self.strategy.player, views._flags("legal")
        answer = _ask_many(role, self._player.play_many, views, rng, (len(views),))
        is_legal = np.zeros(len(views), np.bool_)
        for column in range(SLOTS):
            is_legal |= (answer == column) & legal[:, column]
        if not is_legal.all():
            row = int(is_legal.argmin())
            allowed = " or ".join(map(str, np.flatnonzero(legal[row])))
            what = f"gave the column {answer[row]}, where only {allowed} may be laid,"
            raise _fault(role, views[row], what)
        return answer.astype(np.int64)


def play_dealt(
    seats: Sequence[Seated], views: Sequence[View], rngs: Sequence[Generator]
) -> DealResult:
    """Arrange and play one deal. Each seat has the view of its own hand, and its own generator."""
    partitions = [seats[seat].arrange(views[seat], rngs[seat]) for seat in range(SEATS)]
    deal = Deal(partitions, views[0].leader, views[0].rules)
    return play_on(deal, seats, views, rngs, lambda view: seats[view.seat].declares(view))


def play_on(
    deal: Deal,
    seats: Sequence[Seated],
    views: Sequence[View],
    rngs: Sequence[Generator],
    declares: Callable[[View], bool] | None = None,
) -> DealResult:
    """Play a deal from where it stands to its end."""
    while not deal.is_over:
        take_turn(deal, views, lambda view: seats[view.seat].play(view, rngs[view.seat]), declares)
    return deal.result()


def _ask(role: Role, view: View, method: _Method, *rng: Generator) -> Any:
    try:
        with role.lock:
            return _as_cards(method(view, *rng))
    except (Exception, SystemExit) as error:
        raise _fault(role, view, f"raised {describe_exception(error)}") from error


def _ask_many(
    role: Role, method: _Method, views: Views, rng: Generator, shape: tuple[int, ...]
) -> Array:
    with role.lock:
        try:
            answer = np.asarray(method(views, rng))
        except (Exception, SystemExit) as error:
            culprit = views[_failing_row(method, views, rng)]
            raise _fault(role, culprit, f"raised {describe_exception(error)}") from error
    if answer.shape != shape or answer.dtype.kind not in "biuf":
        found = f"an array of shape {answer.shape} and type {answer.dtype}"
        raise _fault(role, views[0], f"gave {found}, not numbers of shape {shape}, starting")
    return answer


def _failing_row(method: _Method, views: Views, rng: Generator) -> int:
    """Bisect to find a row that makes the method raise. If none does alone, any will do."""
    rows = np.arange(len(views))
    while len(rows) > 1:
        first, second = np.array_split(rows, 2)
        try:
            method(views._take(first), rng)
            rows = second
        except (Exception, SystemExit):
            rows = first
    return int(rows[0])


def _as_cards(answer: Any) -> Any:
    """Run a lazy answer to its end, and turn cards that went through NumPy back into cards."""
    if isinstance(answer, _WHOLE):
        return answer
    if isinstance(answer, np.integer) and 0 <= answer < len(DECK):
        return DECK[answer]
    if isinstance(answer, Iterable) and getattr(answer, "ndim", None) != 0:
        return [_as_cards(part) for part in islice(answer, len(DECK))]
    return answer


def _read(role: Role, view: View, what: str, parse: _Method, answer: Any) -> Any:
    try:
        return parse(answer, view.rules)
    except HazariError as error:
        raise _fault(role, view, f"gave no valid {what} ({error})") from error


def _fault(role: Role, view: View, what: str) -> StrategyError:
    return StrategyError(f"strategy '{role.name}' {what} with the hand {view.hand}")
