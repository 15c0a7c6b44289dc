"""The levels of `hazari play`, which are names for built-in strategies."""

from hazari_ai._api.catalogue import ARRANGERS
from hazari_ai._api.resolve import check_names
from hazari_ai._game.errors import OptionError, StrategyError, nearest_name, quoted

# The two lower ones need no training, so a match under unusual rules starts at once.
LEVELS = {"easy": "balanced", "medium": "percentile", "hard": "expert"}
DEFAULT_LEVEL = "medium"


def read_bots(text: str) -> tuple[str, ...]:
    """Three levels or strategies, from one or three."""
    given = [each.strip() for each in text.split(",")]
    names = tuple(name.lower() if name.lower() in LEVELS else name for name in given)
    if len(names) not in (1, 3):
        raise OptionError(f"expected one bot or three, not {len(names)}")
    for name in names:
        if name.isalpha() and name.lower() not in (known := [*LEVELS, *ARRANGERS]):
            raise StrategyError(f"unknown bot {quoted(name)}; {nearest_name(name, known)}")
        check_names(strategy_of(name))
    return names * (3 // len(names))


def strategy_of(bot: str) -> str:
    return LEVELS.get(bot, bot)
