"""The hand explorer as a notebook's widget."""

from __future__ import annotations

from functools import partial
from importlib.util import find_spec
from typing import Any

from hazari_ai._advice.adviser import UNKNOWN_TABLE, Adviser
from hazari_ai._api.advice import best_partition
from hazari_ai._base.errors import CardError, MissingExtraError, PartitionError
from hazari_ai._formats.notation import CardsLike, PartitionLike, parse_hand
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.base import opponents_text
from hazari_ai._strategies.registry import QUICK_ARRANGERS
from hazari_ai._strategies.resolver import OpponentsLike, RoleLike, rules_for
from hazari_ai._views.explorer import Explorer


def explorer(
    hand: CardsLike | PartitionLike | None = None,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Explorer:
    """A Jupyter widget to pick a hand, see its best partitions, and find what your split loses.

    Parameters
    ----------
    hand
        The hand to open on, or your split of it. Default: none, so that you pick one.
    rules, against, play, seat, samples, seed, threads
        As for `best_partition`. Opponents given here join the widget's menu.

    Returns
    -------
    Explorer
        Its `advice` is what it shows. It needs the `notebook` extra.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.explorer("AKQJT.A87.A53.82", rules="traditional").advice.best.categories[0]
    'troy'
    """
    if find_spec("anywidget") is None:
        raise MissingExtraError.of("anywidget", "notebook")
    from hazari_ai._export.widget import Widget, any_split

    rules = rules_for(rules, against, play, cards=[hand])
    cards, groups = [], None
    if hand is not None:
        given: Any = hand if isinstance(hand, str) else list(hand)
        try:
            groups = [[str(card) for card in group] for group in any_split(given, rules)]
            cards = [card for group in groups for card in group]
        except (CardError, PartitionError):
            cards = [str(card) for card in parse_hand(given, rules)]
    options: dict[str, Any] = {"play": play, "samples": samples, "seed": seed, "threads": threads}
    # This is made now so that a wrong option raises here, and not on the page.
    situation = Adviser.of(rules, against, seat=seat, **options).situation
    name = opponents_text(situation.against)
    opponents = {each: each for each in (UNKNOWN_TABLE, *QUICK_ARRANGERS)} | {name: against}
    table = {"rules": rules.to_dict(), "against": name, "seat": situation.place}
    shown = {"cards": cards, "groups": groups, **table}
    return Widget(shown, opponents, partial(best_partition, **options), threads)
