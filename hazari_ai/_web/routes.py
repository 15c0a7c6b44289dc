"""The routes of the API. Each is some fields of a request, handed to one public function."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import hazari_ai as hz
from hazari_ai._api.advice import read_totals
from hazari_ai._formats.notation import partition_fields
from hazari_ai._formats.positions import read_position
from hazari_ai._formats.requests import POSITION
from hazari_ai._game.rules import FREE_ORDER, Rules
from hazari_ai._strategies.bot import Bot

Answer = dict[str, Any]
DEFAULT_STRATEGY = "equilibrium"


class ApiRoute(NamedTuple):
    fields: tuple[str, ...]  # of `_formats/requests.py`; the first is required
    answer: Callable[..., Answer]  # its docstring describes the route in the schema
    # Whether `against` and `play` may name strategies that simulate. Advice would have to run
    # them in each of its own simulations, while `move` puts quick ones in their place.
    may_simulate: bool = False


def _best(**options: Any) -> Answer:
    """The best partitions of a hand, as `hazari best --json` gives them."""
    return hz.best_partition(**options).to_dict()


def _score(**options: Any) -> Answer:
    """What a partition is worth and what it loses, as `hazari score --json` gives it."""
    return hz.score_partition(**options).to_dict()


def _arrange(strategy: Any = DEFAULT_STRATEGY, **options: Any) -> Answer:
    """The partition that a strategy picks, as `hazari arrange --json` gives it."""
    name = strategy._label if isinstance(strategy, hz.Profile) else strategy
    return partition_fields(hz.arrange(strategy=strategy, **options), name)


def _move(**options: Any) -> Answer:
    """The groups that you may lay, the best first, as `hazari move --json` gives them."""
    return hz.move(**options).to_dict()


def _lay(
    partition: Any,
    laid: Any = (),
    *,
    strategy: Any = DEFAULT_STRATEGY,
    rules: Rules = FREE_ORDER,
    seat: int | None = None,
    totals: Any = None,
    declared: Any = (),
    seed: int = 0,
    threads: int | None = None,
) -> Answer:
    """The group that a strategy lays."""
    view = read_position(partition, laid, rules, seat, declared)
    view = replace(view, totals=read_totals(totals, rules) or view.totals)
    group = Bot.of(strategy, rules, None, seed, threads).lay(view)
    return {"group": [str(card) for card in group]}


_ADVICE = ("rules", "against", "play", "seat", "totals", "samples", "top", "seed")
ROUTES = {
    "best": ApiRoute(("hand", *_ADVICE), _best),
    "score": ApiRoute(("partition", *_ADVICE), _score),
    "arrange": ApiRoute(("hand", "strategy", "rules", "seat", "seed"), _arrange),
    "move": ApiRoute((*POSITION, "against", "play", "samples", "seed"), _move, may_simulate=True),
    "lay": ApiRoute((*POSITION, "strategy", "seed"), _lay),
}
