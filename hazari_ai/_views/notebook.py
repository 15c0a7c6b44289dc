"""Which view draws what in a notebook. Anything without one of its own gets its plot and table."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# By the name of a class: the module here that draws it, and the function. Names, not classes, so
# that showing a hand does not load the arena and its kernels.
_VIEWS = {
    "Cards": ("notebook_game", "cards_html"),
    "Partition": ("notebook_game", "partition_html"),
    "DealResult": ("notebook_game", "deal_html"),
    "MatchResult": ("notebook_game", "match_html"),
    "Advice": ("notebook_advice", "advice_html"),
    "ArenaResult": ("notebook_arena", "arena_html"),
    "Review": ("review_html", "review_html"),
    "MoveAdvice": ("notebook_move", "move_html"),
    "Training": ("notebook_learning", "training_html"),
    "Exploit": ("notebook_learning", "exploit_html"),
}
_OTHERWISE = ("notebook_results", "result_html")


def to_html(shown: object) -> str:
    names = (kind.__name__ for kind in type(shown).__mro__)
    module, function = next((_VIEWS[name] for name in names if name in _VIEWS), _OTHERWISE)
    view: Callable[[Any], str] = getattr(import_module(f"hazari_ai._views.{module}"), function)
    return view(shown)
