"""What a user enters in the arena: named strategies, a grid to sweep, and deals of their own."""

from __future__ import annotations

import inspect
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from hazari_ai._base.checks import at_most, nearest_name, printable, quoted
from hazari_ai._base.errors import CardError, OptionError, StrategyError
from hazari_ai._base.files import PathLike, path_name
from hazari_ai._base.running import alert
from hazari_ai._base.stored import errors_at
from hazari_ai._formats.hands import read_hands
from hazari_ai._formats.notation import CardsLike, parse_hand
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import PRESETS, SETTINGS, Rules, RulesLike
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver, StrategyLike, rules_for
from hazari_ai._strategies.strategy_text import check_names, option_value, parse_strategy

EntryLike: TypeAlias = StrategyLike | list[StrategyLike]  # a list is two partners
EntriesLike: TypeAlias = Iterable[EntryLike] | Mapping[str, EntryLike]  # the keys are names
VaryLike: TypeAlias = str | Iterable[str] | Mapping[str, Iterable[Any]]
DealsLike: TypeAlias = PathLike | Iterable[CardsLike] | Iterable[Iterable[CardsLike]]

MAX_ENTRIES, MAX_CELLS, MAX_OWN_DEALS = 50, 200, 250_000
MAX_NAME = 100  # characters

# A plus sign that starts a name or a path, and so not the one in `@risk=1e+3` or `c++/`.
_PLUS = re.compile(r"(?<=\w)\s*\+\s*(?=[A-Za-z_~/]|\.+[/\\])")
# A name holds none of the signs that may come before the `=` in a strategy's own text.
_NAMED = re.compile(r"([^=@/\\:+]+)=(.+)")
_FILE = re.compile(r".+?\.(?:py(?=:)|(?i:json))|.+")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")


class Entry(NamedTuple):
    name: str | None
    members: list[Any]  # one strategy, or two partners

    def strategies(self, resolver: Resolver) -> Entry:
        return Entry(self.name, [resolver.strategy(each) for each in self.members])

    @property
    def text(self) -> str:
        return "+".join(each.name for each in self.members)

    def renamed(self) -> list[Strategy]:
        """Two different partners also keep their own names, which tell their rows apart."""
        if self.name is None:
            return self.members
        if len(self.members) == 1:
            return [replace(self.members[0], name=self.name)]
        return [replace(each, name=f"{self.name} ({each.name})") for each in self.members]


def read_entries(strategies: EntriesLike, rules: RulesLike) -> tuple[Rules, list[Entry]]:
    """The rules, which a profile among the entries may supply, and the checked entries."""
    named = with_names(strategies)
    split = [_PLUS.split(each) if isinstance(each, str) else each for _, each in named]
    rules = rules_for(rules, split)
    return rules, [Entry(name, _partners(each, rules)) for name, each in named]


def with_names(strategies: Any) -> list[tuple[str | None, Any]]:
    """Each entry, after the name that it was given, if any."""
    if isinstance(strategies, Mapping):
        named = at_most(MAX_ENTRIES, "strategies", strategies.items())
        return [(_checked_name(name), each) for name, each in named]
    if not isinstance(strategies, Iterable):
        raise OptionError(f"expected a list of strategies, not {quoted(strategies)}")
    listed = (each for given in _listed(strategies) for each in _split_at_commas(given))
    return [_split_name(each) for each in at_most(MAX_ENTRIES, "strategies", listed)]


def check_one_meaning(entries: list[Entry]) -> None:
    names, meanings = [entry.name for entry in entries], dict[str, object]()
    for entry in entries:
        label, meaning = entry.name or entry.text, [(s.name, s.fingerprints) for s in entry.members]
        if label in names and meanings.setdefault(label, meaning) != meaning:
            raise OptionError(f"the name {quoted(label)} is given to two different strategies")


def check_distinct(labels: Iterable[str], complaint: str) -> None:
    for label, count in Counter(labels).items():
        if count > 1:
            raise OptionError(f"{quoted(label)} {complaint}")


def _partners(given: EntryLike, rules: Rules) -> list[StrategyLike]:
    partners: list[Any] = given if isinstance(given, list) else [given]
    if isinstance(given, str) and (rules.partnership or ".py" not in given):
        partners = _PLUS.split(given)
    if len(partners) != 1 and not rules.partnership:
        raise OptionError(f"{quoted(given)} is a pair, which needs the rules 'partnership'")
    if len(partners) not in (1, 2):
        raise OptionError(f"a partnership is two strategies, not {quoted(given)}")
    for strategy in partners:
        check_names(strategy)
    return partners


def _split_name(given: Any) -> tuple[str | None, Any]:
    """`NAME=STRATEGY` as its two parts, unless the `=` is in the path of a file that exists."""
    named = _NAMED.fullmatch(given) if isinstance(given, str) else None
    # `Path` would raise for a text that is too long or odd, where these two functions answer.
    if not named or os.path.isfile(os.path.expanduser(_FILE.findall(given)[0])):  # noqa: PTH111, PTH113
        return None, given
    return _checked_name(named[1].strip()), named[2].strip()


def _checked_name(name: object) -> str:
    if isinstance(name, str) and name.strip() and printable(name) == name[:MAX_NAME]:
        return name
    raise OptionError(
        f"an entrant's name is text of 1 to {MAX_NAME} printable characters, not {quoted(name)}"
    )


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) else at_most(MAX_ENTRIES, "entries", given)


def _split_at_commas(given: Any) -> list[Any]:
    if not isinstance(given, str):
        return [given]
    return [each.strip() for each in _COMMA_OUTSIDE_BRACKETS.split(given) if each.strip()]


class Cell(NamedTuple):
    """One combination of a sweep's values, with the rules and the strategy that it makes."""

    values: dict[str, Any]  # by name, in the order given
    rules: Rules
    strategy: Any

    @property
    def label(self) -> str:
        texts = (f"({each})" if "," in str(each) else each for each in self.values.values())
        return ", ".join(f"{name}={text}" for name, text in zip(self.values, texts, strict=True))


def read_grid(vary: VaryLike, rules: Rules, strategy: StrategyLike) -> list[Cell]:
    """A cell for each combination of values. The last name changes fastest."""
    if isinstance(vary, Mapping):
        given = list(vary.items())
    else:
        texts = _listed(vary) if isinstance(vary, Iterable) else [vary]
        given = [str(text).partition("=")[::2] for text in texts]
    if not given:
        raise OptionError("a sweep needs something to vary, as NAME=A,B,C")
    names, values = zip(*(_read_values(*each) for each in given), strict=True)
    check_distinct((name.removeprefix("@") for name in names), "is varied twice")
    if (count := math.prod(map(len, values))) > MAX_CELLS:
        raise OptionError(f"the grid has {count:,} cells; the limit is {MAX_CELLS}")
    chosen = (dict(zip(names, each, strict=True)) for each in product(*values))
    cells = [_cell(each, rules, strategy) for each in chosen]
    check_distinct((cell.label for cell in cells), "is listed twice")
    return cells


def _read_values(name: object, values: Any) -> tuple[str, list[Any]]:
    name = str(name).strip()
    listed = _split_at_commas(values) if isinstance(values, str) else values
    listed = at_most(MAX_ENTRIES, "values", listed) if isinstance(listed, Iterable) else []
    if not re.fullmatch(r"@?[\w-]+", name) or not listed:
        raise OptionError(f"expected values to try, as NAME=A,B,C; {quoted(name)} has none")
    setting = name.lower().replace("-", "_")
    plain = [each.item() if hasattr(each, "item") else each for each in listed]  # NumPy's numbers
    return setting if setting in (*SETTINGS, "rules") else name, plain


def _cell(chosen: dict[str, Any], rules: Rules, strategy: StrategyLike) -> Cell:
    """Whole rules apply first, and then single settings, in whatever order they were named."""
    values = dict(chosen)
    if "rules" in chosen:
        values["rules"], rules = _on_top_of(rules, chosen["rules"])
    rules = Rules.parse(rules, **{name: chosen[name] for name in chosen if name in SETTINGS})
    options = {}
    for name, value in chosen.items():
        if name in SETTINGS:
            values[name] = getattr(rules, name)
        elif name != "rules":
            options[name.removeprefix("@")] = value
            values[name] = option_value(value) if isinstance(value, str) else value
    values = {name.removeprefix("@"): value for name, value in values.items()}
    return Cell(values, rules, _with_options(strategy, options, values) if options else strategy)


def _on_top_of(rules: Rules, value: Any) -> tuple[str, Rules]:
    """A value of `rules` as text, and the rules that it makes of these. A preset replaces them."""
    if isinstance(value, Rules):
        return value.name, value
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip()
    text = text[1:-1].strip() if text.startswith("(") and text.endswith(")") else text
    is_preset = re.sub(r"[\s_]+", "-", re.split(",| with ", text)[0].strip().lower()) in PRESETS
    return text, Rules.parse(text if is_preset else f"{rules.name},{text}")


def _with_options(strategy: Any, typed: dict[str, Any], values: dict[str, Any]) -> Any:
    """Each option goes to the arranger, unless that is a built-in one without it."""
    if inspect.isclass(strategy):
        try:
            return strategy(**{name.replace("-", "_"): values[name] for name in typed})
        except Exception as error:
            options = ", ".join(f"{name}={value}" for name, value in typed.items())
            raise StrategyError(f"cannot make {strategy.__name__}({options}): {error}") from error
    if not isinstance(strategy, str):
        raise OptionError("to vary an option, give the strategy as text or as a class")
    parsed = parse_strategy(strategy)
    arranger, entry = parsed.arranger.text, parsed.arranger.entry
    player = f"/{parsed.player.text}" if parsed.player else ""
    for name, value in typed.items():
        if entry is None or name in entry.defaults:
            arranger += f"@{name}={value}"
        elif player:
            player += f"@{name}={value}"
        else:
            hint = nearest_name(name, [*entry.defaults, "rules", *SETTINGS])
            raise OptionError(f"'{name}' is neither a setting nor an option of {strategy}; {hint}")
    return arranger + player


def read_deals(given: Any, rules: Rules) -> bytes:
    """The cards of a user's deals, hand after hand."""
    is_file = isinstance(given, str | os.PathLike)
    if not is_file and not isinstance(given, Iterable):
        raise OptionError(f"deals_from is a hands file or a list of hands, not {quoted(given)}")
    source, unit = (path_name(given), "line") if is_file else ("deals_from", "hand")
    reader = _hands_in_file if is_file else _hands_in_list
    hands = at_most(MAX_OWN_DEALS * SEATS, "hands", reader(given, rules))
    for first in range(0, len(hands), SEATS):
        holders: dict[int, int] = {}
        for number, hand in hands[first : first + SEATS]:
            if repeated := [card for card in hand if card in holders]:
                raise CardError(
                    f"{source}: {unit}s {holders[repeated[0]]} and {number} both hold "
                    f"{repeated[0]}, and are in one deal; each four hands make a deal"
                )
            holders |= dict.fromkeys(hand, number)
    if not hands or len(hands) % SEATS:
        raise CardError(f"{source} has {len(hands):,} hands; expected four for each deal")
    return b"".join(bytes(hand) for _, hand in hands)


def _hands_in_file(path: Any, rules: Rules) -> Iterator[tuple[int, Hand]]:
    for line in read_hands(path, rules, lambda _: None, alert):
        if line.hand is None:
            raise CardError(f"{path_name(path)}, line {line.line}: {line.error}")
        yield line.line, line.hand


def _hands_in_list(items: Any, rules: Rules) -> Iterator[tuple[int, Hand]]:
    """An item is a hand, or else the four hands of a deal."""

    def is_deal(item: Any) -> bool:
        is_sized = hasattr(item, "__len__") and not isinstance(item, str | Partition)
        return is_sized and len(item) == SEATS

    hands = (hand for item in items for hand in (item if is_deal(item) else [item]))
    for number, hand in enumerate(hands, 1):
        with errors_at(f"deals_from, hand {number}", CardError):
            parsed = parse_hand(hand, rules)
        yield number, parsed
