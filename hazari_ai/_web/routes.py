"""The routes of the API. Each is some fields of a request, handed to one public function."""

from collections.abc import Callable
from typing import Any, NamedTuple

import hazari_ai as hz
from hazari_ai._api.strategies import lay
from hazari_ai._formats.notation import partition_fields
from hazari_ai._formats.requests import POSITION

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


def _lay(strategy: Any = DEFAULT_STRATEGY, **options: Any) -> Answer:
    """The group that a strategy lays."""
    return {"group": [str(card) for card in lay(strategy=strategy, **options)]}


_ADVICE = ("rules", "against", "play", "seat", "totals", "samples", "top", "seed")
ROUTES = {
    "best": ApiRoute(("hand", *_ADVICE), _best),
    "score": ApiRoute(("partition", *_ADVICE), _score),
    "arrange": ApiRoute(("hand", "strategy", "rules", "seat", "seed"), _arrange),
    "move": ApiRoute((*POSITION, "against", "play", "samples", "seed"), _move, may_simulate=True),
    "lay": ApiRoute((*POSITION, "strategy", "seed"), _lay),
}
