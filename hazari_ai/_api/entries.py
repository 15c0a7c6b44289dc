"""From the strategies that a user lists to a table, a tournament or a sweep."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from hazari_ai._base.checks import at_most, nearest_name, quoted
from hazari_ai._base.errors import OptionError, StrategyError
from hazari_ai._formats.names import printable
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import SETTINGS, Rules
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, StrategyLike
from hazari_ai._strategies.strategy_text import check_names, option_value, parse_strategy

if TYPE_CHECKING:
    from hazari_ai._arena.plan import CardSupply
    from hazari_ai._arena.running import Contest
    from hazari_ai._strategies.base import Strategy

EntryLike: TypeAlias = StrategyLike | list[StrategyLike]  # a list is two partners
EntriesLike: TypeAlias = Iterable[EntryLike] | Mapping[str, EntryLike]  # the keys are names

MAX_ENTRIES = 50
MAX_NAME = 100  # characters

# A plus sign that starts a name or a path, and so not the one in `@risk=1e+3` or `c++/`.
_PLUS = re.compile(r"(?<=\w)\s*\+\s*(?=[A-Za-z_~/]|\.+[/\\])")
# A name holds none of the signs that may come before the `=` in a strategy's own text.
_NAMED = re.compile(r"([^=@/\\:+]+)=(.+)")
_FILE = re.compile(r".+?\.(?:py(?=:)|(?i:json))|.+")


class _Entry(NamedTuple):
    name: str | None
    members: list[StrategyLike]  # one strategy, or two partners


@dataclass(frozen=True)
class Entered:
    """A contest, and what each name that was given stands for."""

    contest: Contest
    named: dict[str, str] = field(default_factory=dict)

    def about(self) -> dict[str, Any]:
        """A name hides a strategy's text, and so its options. A folder must know them as well."""
        return self.contest.about() | ({"named": self.named} if self.named else {})


@dataclass(frozen=True)
class ContestBuilder:
    """Makes contests. Every check that needs no heavy import comes first."""

    rules: Rules
    seed: int
    whole_matches: bool
    threads: int | None

    def match(self, strategies: EntriesLike, rotate: bool) -> Entered:
        entries = self._entries(strategies)
        as_pairs = self.rules.partnership and len(entries) == 2
        if not as_pairs and [len(entry.members) for entry in entries] != [1] * SEATS:
            pairs = ", or two pairs such as greedy+peaks" if self.rules.partnership else ""
            raise OptionError(f"a table needs four strategies{pairs}; {len(entries)} given")
        cards = self._cards()
        from hazari_ai._arena.designs import table_plan
        from hazari_ai._arena.running import OneTable

        made, named = self._made(entries)
        seated = [each[at] for at in ((0, -1) if as_pairs else (0,)) for each in made]
        return Entered(OneTable(table_plan(self.rules, seated, cards, rotate)), named)

    def tournament(self, strategies: EntriesLike) -> Entered:
        entries = self._entries(strategies)
        if len(entries) < 2:
            raise OptionError(
                f"a tournament takes 2 to {MAX_ENTRIES} strategies, not {len(entries)}"
            )
        cards = self._cards()
        from hazari_ai._arena.designs import tournament_plan
        from hazari_ai._arena.running import Tournament

        made, named = self._made(entries)
        plan = tournament_plan(self.rules, made, cards, [entry.name for entry in entries])
        _check_distinct(plan.labels, "is entered twice")
        return Entered(Tournament(plan), named)

    def sweep(self, strategy: StrategyLike, vary: object, against: OpponentsLike) -> Entered:
        name, values = _read_vary(vary)
        check_names(strategy)
        check_names(against)
        if (setting := name.lower().replace("-", "_")) in SETTINGS:
            variants = [(Rules.parse(self.rules, **{setting: each}), strategy) for each in values]
            name, values = setting, [getattr(rules, setting) for rules, _ in variants]
        else:
            name = name.removeprefix("@")
            variants = [(self.rules, _with_option(strategy, name, each)) for each in values]
            values = [option_value(each) if isinstance(each, str) else each for each in values]
        labels = [f"{name}={value}" for value in values]
        _check_distinct(labels, "is listed twice")
        cards = self._cards()
        from hazari_ai._arena.designs import sweep_plan
        from hazari_ai._arena.running import Sweep

        lineups = [
            (
                rules,
                (self._resolver(rules).strategy(each), *self._resolver(rules).opponents(against)),
            )
            for rules, each in variants
        ]
        first, *opponents = (each.name for each in lineups[0][1])
        called = strategy.strip() if isinstance(strategy, str) else first
        plan = sweep_plan(self.rules, labels, lineups, cards)
        return Entered(Sweep(plan, called, tuple(opponents), name, tuple(values)))

    def _cards(self) -> CardSupply:
        from hazari_ai._arena.plan import CardSupply

        return CardSupply(self.seed, self.whole_matches)

    def _resolver(self, rules: Rules) -> Resolver:
        return Resolver(rules, self.threads)

    def _entries(self, strategies: EntriesLike) -> list[_Entry]:
        entries = [_Entry(name, self._partners(each)) for name, each in _with_names(strategies)]
        for entry in entries:
            for strategy in entry.members:
                check_names(strategy)
        return entries

    def _made(self, entries: list[_Entry]) -> tuple[list[list[Strategy]], dict[str, str]]:
        """Each entry's strategies under its name, and the text that each name stands for."""
        resolver, names = self._resolver(self.rules), [entry.name for entry in entries]
        made = [[resolver.strategy(each) for each in entry.members] for entry in entries]
        _check_one_meaning(names, made)
        named = {name: _text_of(each) for name, each in zip(names, made, strict=True) if name}
        return list(map(_renamed, names, made)), named

    def _partners(self, given: EntryLike) -> list[StrategyLike]:
        partners: list[Any] = given if isinstance(given, list) else [given]
        if isinstance(given, str) and (self.rules.partnership or ".py" not in given):
            partners = _PLUS.split(given)
        if len(partners) != 1 and not self.rules.partnership:
            raise OptionError(f"{quoted(given)} is a pair, which needs the rules 'partnership'")
        if len(partners) not in (1, 2):
            raise OptionError(f"a partnership is two strategies, not {quoted(given)}")
        return partners


def entered_strategies(strategies: EntriesLike) -> list[object]:
    """Every strategy among the entries, without the names that were given to them."""
    entries = (each for _, each in _with_names(strategies))
    return [_PLUS.split(each) if isinstance(each, str) else each for each in entries]


def _with_names(strategies: EntriesLike) -> list[tuple[str | None, Any]]:
    """Each entry, after the name that it was given, if any."""
    if isinstance(strategies, Mapping):
        named = at_most(MAX_ENTRIES, "strategies", strategies.items())
        return [(_checked_name(name), each) for name, each in named]
    if isinstance(strategies, str):
        strategies = [strategies]
    if not isinstance(strategies, Iterable):
        raise OptionError(f"expected a list of strategies, not {quoted(strategies)}")
    listed = (
        each for given in at_most(MAX_ENTRIES, "strategies", strategies) for each in _listed(given)
    )
    return [_split_name(each) for each in at_most(MAX_ENTRIES, "strategies", listed)]


def _split_name(given: Any) -> tuple[str | None, Any]:
    """`NAME=STRATEGY` as its two parts, unless the `=` is in the path of a file that exists."""
    named = _NAMED.fullmatch(given) if isinstance(given, str) else None
    # Unlike `Path`, these two answer for any text, however long or odd.
    if not named or os.path.isfile(os.path.expanduser(_FILE.findall(given)[0])):  # noqa: PTH111, PTH113
        return None, given
    return _checked_name(named[1].strip()), named[2].strip()


def _checked_name(name: object) -> str:
    if (
        not (isinstance(name, str) and name.strip() and printable(name) == name)
        or len(name) > MAX_NAME
    ):
        raise OptionError(
            f"an entrant's name is text of 1 to {MAX_NAME} printable characters, not {quoted(name)}"
        )
    return name


def _text_of(members: list[Strategy]) -> str:
    return "+".join(each.name for each in members)


def _renamed(name: str | None, members: list[Strategy]) -> list[Strategy]:
    """Unlike partners also keep their own names, which tell their rows apart."""
    if name is None:
        return members
    if len(members) == 1:
        return [replace(members[0], name=name)]
    return [replace(each, name=f"{name} ({each.name})") for each in members]


def _check_one_meaning(names: list[str | None], made: list[list[Strategy]]) -> None:
    meanings: dict[str, object] = {}
    for name, members in zip(names, made, strict=True):
        label, meaning = name or _text_of(members), [(s.name, s.fingerprints) for s in members]
        if label in names and meanings.setdefault(label, meaning) != meaning:
            raise OptionError(f"the name {quoted(label)} is given to two different strategies")


def _listed(given: EntryLike) -> list[Any]:
    """Text may hold several strategies, with commas between them, as `--against` does."""
    if isinstance(given, str):
        return [each.strip() for each in given.split(",") if each.strip()]
    return [given]


def _check_distinct(labels: Iterable[str], complaint: str) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise OptionError(f"{quoted(label)} {complaint}")
        seen.add(label)


def _read_vary(vary: object) -> tuple[str, list[Any]]:
    name, values = "", None
    if isinstance(vary, str):
        name, _, values = vary.partition("=")
    elif isinstance(vary, Mapping) and len(vary) == 1:
        ((name, values),) = vary.items()
    listed = _listed(values) if isinstance(values, str) else values
    if not re.fullmatch(r"@?[\w-]+", str(name).strip()) or not isinstance(listed, Iterable):
        raise OptionError(f"expected one thing to vary, as NAME=A,B,C; not {quoted(vary)}")
    listed = at_most(MAX_ENTRIES, "values for a sweep", listed)
    if not listed:
        raise OptionError(f"a sweep takes 1 to {MAX_ENTRIES} values, as NAME=A,B,C; 0 given")
    plain = [each.item() if hasattr(each, "item") else each for each in listed]  # NumPy's numbers
    return name.strip(), plain


def _with_option(strategy: StrategyLike, name: str, value: object) -> StrategyLike:
    """The option goes to the arranger, unless that is a built-in one without it."""
    if inspect.isclass(strategy):
        try:
            value = option_value(value) if isinstance(value, str) else value
            return strategy(**{name.replace("-", "_"): value})
        except Exception as error:
            raise StrategyError(
                f"cannot make {strategy.__name__} with {name}={value}: {error}"
            ) from error
    if not isinstance(strategy, str):
        raise OptionError("to vary an option, give the strategy as text or as a class")
    parsed = parse_strategy(strategy)
    arranger, player, entry = parsed.arranger, parsed.player, parsed.arranger.entry
    if entry is None or name in entry.defaults:
        return f"{arranger.text}@{name}={value}" + (f"/{player.text}" if player else "")
    if player is not None:
        return f"{arranger.text}/{player.text}@{name}={value}"
    hint = nearest_name(name, [*entry.defaults, *SETTINGS])
    raise OptionError(f"'{name}' is neither a setting nor an option of {arranger.name}; {hint}")
