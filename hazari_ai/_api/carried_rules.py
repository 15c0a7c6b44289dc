"""The rules of a question that names none: a partition or a profile is judged under its own."""

from collections.abc import Iterable, Iterator

from hazari_ai._api.recorded import profiles_named
from hazari_ai._base.errors import RulesError
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._learning.results import Profile, Training
from hazari_ai._strategies.base import Mix


def rules_for(rules: RulesLike, *strategies: object, cards: Iterable[object] = ()) -> Rules:
    """The rules that are named; or those of any `Partition` in `cards`; or a strategy's own."""
    if rules is not None:
        return Rules.parse(rules)
    made_under = {each.rules.name: each.rules for each in cards if isinstance(each, Partition)}
    if len(made_under) > 1:
        raise RulesError(
            f"the partitions were made under {' and '.join(made_under)}: name the rules"
        )
    return next(iter(made_under.values()), None) or carried_rules(*strategies) or Rules()


def carried_rules(*strategies: object) -> Rules | None:
    """Those of the first profile or trained strategy. Another's are checked when it is built."""
    return next(_carried_by(strategies), None)


def _carried_by(given: object) -> Iterator[Rules]:
    if isinstance(given, Profile | Training):
        yield given.rules
    elif isinstance(given, str):
        for text in given.split(","):
            yield from (ProfileData.load(file).rules for file in profiles_named(text))
    elif isinstance(given, Mix):
        yield from _carried_by([strategy for strategy, _ in given.weights])
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _carried_by(each)
