"""The hand explorer as a notebook's widget."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

from hazari_ai._advice.adviser import Adviser
from hazari_ai._api.answering import Answering
from hazari_ai._api.questions import Menus, read_held
from hazari_ai._base.errors import MissingExtraError
from hazari_ai._formats.notation import CardsLike, PartitionLike
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.base import opponents_text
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
        As for `best_partition`. Rules and opponents given here join the widget's menus.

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
    from hazari_ai._views.explorer.widget import Widget

    rules = rules_for(rules, against, play, cards=[hand])
    held = {"cards": []} if hand is None else read_held(hand, rules)[0]
    options: dict[str, Any] = {"play": play, "samples": samples, "seed": seed, "threads": threads}
    # Made now so that a wrong option raises here, and not on the page.
    first = Adviser.of(rules, against, seat=seat, **options).situation
    opponents = opponents_text(first.against)
    menus = Menus.of([rules], {opponents: against})
    table = {"rules": rules.name, "against": opponents, "seat": first.place}
    return Widget(
        menus.for_page(), {"variants": []} | held | table, Answering(menus, options).answer
    )
