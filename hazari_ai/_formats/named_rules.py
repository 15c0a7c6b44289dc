"""The rules that a file of cards names, and the check that it speaks of no others."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from hazari_ai._base.checks import plain, quoted
from hazari_ai._base.errors import FileError, RulesError
from hazari_ai._game.rules import SETTINGS, Rules

_KEYS = ("rules", *SETTINGS)
# These settings are everyday words too, as in a title or a column called `Target`.
_EVERYDAY_KEYS = ("order", "target", "cards")
_ASSIGNMENT = re.compile(r"""([\w -]{1,30}?)["']?\s*[:=ঃ][-=>:\s]*(.+)""")
_LOOSE_ASSIGNMENT = re.compile(
    rf"""({"|".join(_KEYS).replace("_", "[ _-]")})["']?[\s,;|-]+(.+)""", re.I
)
# Words that speak of a rule, each with a test of whether the rules have it.
_MENTIONS: dict[str, Callable[[Rules], object]] = {
    "traditional|descending": lambda rules: rules.order == "descending",
    "free.?order": lambda rules: rules.order == "free",
    "partners|partnership": lambda rules: rules.partnership,
    "all.?indi": lambda rules: rules.all_indi,
    "(ten|six|10|6).?card": lambda rules: rules.cards == 10,
    "(?<!went )bust|bust_penalty": lambda rules: rules.bust_penalty,
    r"(troy|top|ace).?bonus|bonus\W*(for|\d+|_\w+)": lambda rules: (
        rules.bonus_ace_troy or rules.bonus_face_troy or rules.bonus_top_colour_run
    ),
    r"ties?\b.{1,30}earlier|earlier\b.{1,30}ties?": lambda rules: rules.ties == "earlier",
    "best.three": lambda rules: rules.big_group != "extended",
    "big.weakest": lambda rules: rules.big_weakest,
    "ace.low|ace_low_run|a-2-3": lambda rules: rules.ace_low_run != "no",
}


class NamedRules:
    """Collects a file's `rules:` line and settings, which must stand before its first cards."""

    def __init__(self, asked: Rules | None, default: Rules | None = None) -> None:
        """The file must agree with `asked`. `default` is for when neither names any rules."""
        self.asked, self.default = asked, default
        self.rules = asked or default or Rules()
        self._named: dict[str, tuple[int, str]] = {}  # the line and the value of each key
        self._remarks: list[tuple[int, str, bool]] = []
        self._is_settled = False

    @property
    def is_assumed(self) -> bool:
        """Whether nobody has said which of the two games this is."""
        return not (self.asked or self.default or self._named.keys() & {"rules", "order"})

    def read_line(self, number: int, line: str) -> bool:
        """Take a line such as `ties: earlier`, and say whether it was one."""
        line = plain(line).strip("*•-|\"' \t,;").replace("**", "").replace(plain("নিয়ম"), "rules")
        if found := _ASSIGNMENT.fullmatch(line):
            key = _as_key(found[1])
            if key in _KEYS:
                self._set(number, key, found[2])
                return True
            if close := get_close_matches(key, _KEYS, cutoff=0.85):
                raise FileError(f"unknown setting {quoted(found[1])}; did you mean '{close[0]}'?")
        found = _LOOSE_ASSIGNMENT.fullmatch(line)
        return bool(found and self.read_field(number, found[1], found[2]))

    def read_field(self, number: int, name: str, value: str) -> bool:
        """Take a cell with its heading, or a field of JSON, and say whether it was a setting."""
        key = _as_key(name)
        if key not in _KEYS or not value:
            return False
        try:
            self._set(number, key, value)
        except RulesError:
            if key in _EVERYDAY_KEYS or " " in value:  # as in `Rules of the house`
                return False
            raise
        return True

    def add_remark(self, number: int, text: str, is_comment: bool = False) -> None:
        """Keep text that is passed over, to be checked once the rules are known."""
        self._remarks.append((number, plain(text), is_comment))

    def settle(self) -> None:
        """Fix the rules, and refuse the file if it disagrees with them anywhere."""
        if self.asked and not _play_alike(self.asked, self.rules):
            raise FileError(
                f"line {max(self._named.values())[0]}: the file is under {self.rules.name}, not "
                f"{self.asked.name}; give its rules with --rules, or change the file"
            )
        self._is_settled = True
        for number, text, is_comment in self._remarks:
            # A comment may keep an old setting, as long as the rules in force are named.
            if (word := self._other_rule_in(text)) and (self.is_assumed or not is_comment):
                raise FileError(
                    f"line {number} mentions {quoted(word)}, but the rules are {self.rules.name}; "
                    "name them in a line such as rules: traditional,partnership, and put # before "
                    "a mere remark"
                )
        self._remarks.clear()

    def _set(self, number: int, key: str, value: str) -> None:
        value = re.sub(r'["\t;|]', ",", value).strip(",.। ")
        first_line, first_value = self._named.get(key, (number, None))
        if value == first_value:
            return
        named = self._named | {key: (first_line, value)}
        values = {name: text for name, (_, text) in named.items()}
        rules = Rules.parse(values.pop("rules", self.asked or self.default), **values)
        is_late = self._is_settled and self.asked is None
        if not _play_alike(rules, self.rules) and (first_value or is_late):
            earlier = f"line {first_line} names" if first_value else "the cards above are under"
            raise FileError(
                f"these rules are {rules.name}, but {earlier} {self.rules.name}; "
                "a file has one set of rules, named before its first cards"
            )
        self.rules, self._named = rules, named

    def _other_rule_in(self, text: str) -> str | None:
        for words, is_in_force in _MENTIONS.items():
            found = re.search(rf"\b(?<!no )(?<!without )({words})\b", text, re.I)
            if found and not is_in_force(self.rules):
                return found[0]
        return None


def _play_alike(one: Rules, other: Rules) -> bool:
    return one is other or one.for_deal() == other.for_deal()


def _as_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())
