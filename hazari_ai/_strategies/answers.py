"""Asking a strategy in Python, and checking what it answers before any kernel sees it.

Every fault names the strategy and the hand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from hazari_ai._base.errors import HazariError, StrategyError
from hazari_ai._engine.arranging.arrange import pack_hands
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, SLOTS
from hazari_ai._engine.tables import layout_for, tables_for
from hazari_ai._formats.notation import parse_group, parse_partition
from hazari_ai._game.cards import BIG, DECK, SMALL, Card, Cards, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View
from hazari_ai._strategies.users import describe_exception
from hazari_ai._strategies.views import Views

_Method = Callable[..., Any]
_WHOLE = (Card, Cards, Partition, str, bytes, bool, Mapping)  # These need no unpacking.


def ask_partition(name: str, arrange: _Method, view: View, rng: Generator) -> Partition:
    answer = _ask(name, view, arrange, rng)
    partition: Partition = _read(name, view, "partition", parse_partition, answer)
    if partition.hand != view.hand:
        raise _fault(name, view, f"gave a partition of other cards, {partition},")
    return partition


def ask_declares(name: str, declares: _Method, view: View) -> bool:
    return bool(_ask(name, view, declares))


def ask_group(name: str, play: _Method, view: View, rng: Generator) -> Group:
    legal, answer = view.legal, _ask(name, view, play, rng)
    if isinstance(answer, Group) and answer in legal:
        return answer
    group: Group = _read(name, view, "group", parse_group, answer)
    if group not in legal:
        allowed = " or ".join(map(str, legal))
        raise _fault(name, view, f"laid {group}, where only {allowed} may be laid,")
    return group


def ask_picks(name: str, arrange_many: _Method, views: Views, rng: Generator) -> Array:
    """The picks [row, slot] of a valid partition of each hand."""
    rules, hands = views.rules, views._hands
    answer = _ask_many(name, arrange_many, views, rng, hands.shape)
    is_in = answer[:, None, :] == np.arange(SLOTS)[:, None]
    sizes = [SMALL] * rules.small_groups + [0] * (BIG_SLOT - rules.small_groups) + [BIG]
    has_sizes = (is_in.sum(axis=2) == sizes).all(axis=1)
    if not has_sizes.all():
        row = int(has_sizes.argmin())
        expected = f"{SMALL} cards in each of 0 to {rules.small_groups - 1}, and {BIG} in 3"
        raise _fault(name, views[row], f"gave {answer[row].tolist()}, not {expected},")
    picks: Array = layout_for(rules.cards)["pick"][is_in @ (1 << np.arange(rules.cards))]
    _, is_valid = pack_hands(tables_for(rules), hands, picks)
    if not is_valid.all():
        # Reading the partition under the plain rules raises, and says what is wrong with it.
        row = int(is_valid.argmin())
        groups = [[DECK[card] for card in hands[row, each]] for each in is_in[row] if each.any()]
        _read(name, views[row], "partition", parse_partition, groups)
    return picks


def ask_columns(name: str, play_many: _Method, views: Views, rng: Generator) -> Array:
    """The column of a legal group for each row."""
    answer, legal = _ask_many(name, play_many, views, rng, (len(views),)), views._flags("legal")
    is_legal = np.zeros(len(views), np.bool_)
    for column in range(SLOTS):
        is_legal |= (answer == column) & legal[:, column]
    if not is_legal.all():
        row = int(is_legal.argmin())
        allowed = " or ".join(map(str, np.flatnonzero(legal[row])))
        what = f"gave the column {answer[row]}, where only {allowed} may be laid,"
        raise _fault(name, views[row], what)
    return answer.astype(np.int64)


def _ask(name: str, view: View, method: _Method, *rng: Generator) -> Any:
    try:
        return _as_cards(method(view, *rng))
    except (Exception, SystemExit) as error:
        raise _fault(name, view, f"raised {describe_exception(error)}") from error


def _ask_many(
    name: str, method: _Method, views: Views, rng: Generator, shape: tuple[int, ...]
) -> Array:
    try:
        answer = np.asarray(method(views, rng))
    except (Exception, SystemExit) as error:
        culprit = views[_failing_row(method, views, rng)]
        raise _fault(name, culprit, f"raised {describe_exception(error)}") from error
    if answer.shape != shape or answer.dtype.kind not in "biuf":
        found = f"an array of shape {answer.shape} and type {answer.dtype}"
        raise _fault(name, views[0], f"gave {found}, not numbers of shape {shape}, starting")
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


def _read(name: str, view: View, what: str, parse: _Method, answer: Any) -> Any:
    try:
        return parse(answer, view.rules)
    except HazariError as error:
        raise _fault(name, view, f"gave no valid {what} ({error})") from error


def _fault(name: str, view: View, what: str) -> StrategyError:
    return StrategyError(f"strategy '{name}' {what} with the hand {view.hand}")
