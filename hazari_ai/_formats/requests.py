"""The fields that a question in JSON may have: over HTTP or in a file.

Only their types are checked here, so a wrong value gets the message that a command would print.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from hazari_ai._base.checks import nearest_name, quoted
from hazari_ai._base.errors import OptionError


class Field(NamedTuple):
    type: Any
    description: str
    example: object


_Card = str | dict[str, Any]
_Groups = str | list[_Card | list[_Card]]
_SPLIT = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
_DEAL = [
    _SPLIT,
    "KH KD KC | 9S 9H 9D | QH JD TC | 9C 4S 4H 2S",
    "7S 7D 7C | 6S 6H 6D | AC QD QC | 8S 5S 3S 2H",
    "JH TH 5H | 6C 5C 4C | TD 8D 4D | JC 3H 3C 2D",
]

FIELDS = {
    "hand": Field(str | list[_Card], "cards, as text or a list", "AKQJT.A87.A53.82"),
    "partition": Field(_Groups, "groups, as text with bars or a list", _SPLIT),
    "laid": Field(_Groups, "the groups laid so far, in order, as text or a list", "9S 8D 7C"),
    "declared": Field(list[int], "a list of the places that declared All-Indi", []),
    "rules": Field(
        str | dict[str, str | int | bool],
        "a preset, variants and NAME=VALUE with commas, or an object of settings",
        "traditional",
    ),
    "strategy": Field(str, "a strategy's text", "medium"),
    "against": Field(str | list[str], "a strategy's text, or three", "mixed"),
    "play": Field(str, "a player's text: how you will lay your groups", "thrifty"),
    "totals": Field(str | list[int], "the totals, yours first, as text or a list", "9,8,7,6"),
    "seat": Field(int, "a whole number: your place in the first trick", 2),
    "samples": Field(int, "a whole number: how many deals a figure rests on", 256),
    "top": Field(int, "a whole number: how many partitions to list", 3),
    "seed": Field(int, "a whole number: the same seed gives the same answer", 0),
    "language": Field(Literal["en", "bn"], "en or bn, for reasons and refusals about cards", "en"),
    "groups": Field(_Groups, "groups, as text with bars or a list", "AS KS QS | 2S 2H 2D"),
    "partitions": Field(list[_Groups], "a list of four partitions, from seat 0", _DEAL),
    "leader": Field(int, "a whole number: the seat that leads the first trick, from 0", 0),
    "declare": Field(list[int], "a list of the seats that declare All-Indi, from 0", []),
}
POSITION = ("partition", "laid", "declared", "rules", "seat", "totals")


def read_fields(given: object, names: Sequence[str], what: str) -> dict[str, Any]:
    """The fields of a JSON object that may have only these, and must have the first of them.

    A field that is null is left out, and so gets its default. Messages call the object `what`.
    """
    import msgspec

    if not isinstance(given, dict):
        raise OptionError(f"{what} must be a JSON object, with the field {quoted(names[0])}")
    # A misspelt field is also a missing one, and the spelling is the cause, so it is told first.
    for name, value in given.items():
        if name not in names:
            hint = nearest_name(name[:60], names)
            raise OptionError(f"{what} has no field {quoted(name)}; {hint}")
        try:
            msgspec.convert(value, FIELDS[name].type | None)
        except (msgspec.ValidationError, UnicodeError):
            expected = FIELDS[name].description
            raise OptionError(f"{name} cannot be {quoted(value)}; expected {expected}") from None
    if given.get(names[0]) is None:
        article = "" if names[0].endswith("s") else "a "
        raise OptionError(f"{what} needs {article}{names[0]}")
    return {name: value for name, value in given.items() if value is not None}
