"""The rows of a file, of which any part may be a program's export: JSON, or bridge deals (PBN)."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import FileError
from hazari_ai._formats.lines import gathered
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.recognition import (
    FEWEST_CARDS,
    MOST_OF_A_HAND,
    holds_cards,
    may_hold_cards,
    repeats,
    suit_named,
)
from hazari_ai._formats.rows import Numbered, Row, RowReader, numbered_rows, on_line, read_field
from hazari_ai._formats.spellings import card_in_object

MAX_JSON = 5_000_000  # characters

_PBN_START = re.compile(r'\s*\[\s*\w+\s+".*"\s*\]|%\s*(PBN|EXPORT)', re.I)
_BRIDGE_DEAL = re.compile(r"\s*[NESW]:\s*(?:(?:-|[^\s.]*+(?:\.[^\s.]*+){3})(?:\s+|$)){4}", re.I)
_MAX_DEPTH = 20
_BRIDGE_SEATS = "NESW"
# A tag, a comment, or the start of a comment that goes on over the next lines.
_PBN_PART = re.compile(r'\[\s*(\w+)\s+"((?:[^"\\]|\\.)*+)"\s*\]|^%.*|;.*|\{[^}]*+\}|(\{.*)')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*:)?')
_BETWEEN_VALUES = re.compile(r"(?:\s|```\w*)*")  # Text from a chat comes in a fence.
# Of several keys that show the same cards, the first here counts, so a partition keeps its groups.
_HAND_KEYS = ("groups", "hand", "hands", "cards")
_ID_KEYS = ("id", "name", "player")


def read_rows(lines: Iterable[str], reader: RowReader) -> Iterator[tuple[int, Row | str]]:
    """Each row or title of a file, with its line's number. Any other line gives an empty title."""
    numbered = numbered_rows(lines)
    for number, text in numbered:
        found: Iterable[Row | Numbered] = [(number, text)]
        if _PBN_START.match(text):
            found = _pbn_rows(chain([(number, text)], numbered), reader.named)
        elif _BRIDGE_DEAL.fullmatch(text):
            found = _bridge_hands({"deal": (number, text)})
        elif text.lstrip().startswith(("[", "{")):
            found = _json_rows(number, text, numbered, reader.named)
        for each in found:
            yield (each.line, each) if isinstance(each, Row) else (each[0], reader.read(*each))


def _pbn_rows(lines: Iterable[Numbered], named: NamedRules) -> Iterator[Row]:
    """The hands of the `Deal` tags, and any other tag or line outside a table that holds a hand."""
    game: dict[str, Numbered] = {}  # the tags so far, which may come in any order
    name, is_in_comment = "", False
    for number, text in chain(lines, [(0, "")]):
        line = "{" + text if is_in_comment else text
        parts = list(_PBN_PART.finditer(line))
        is_in_comment = bool(parts and parts[-1][3])
        for name, value in ((part[1].lower(), part[2]) for part in parts if part[1]):
            if name in ("board", "deal") and name in game:
                yield from _bridge_hands(game)
            game[name] = number, value
            if name != "deal" and holds_cards(value, FEWEST_CARDS) and not name.endswith("table"):
                yield Row(number, name, cards=value)
            elif name not in ("deal", "leader"):
                with on_line(number):
                    read_field(Row(number), name, value, named)
        if not text.strip() and "deal" in game:
            yield from _bridge_hands(game)
        if holds_cards(rest := _PBN_PART.sub("", line), FEWEST_CARDS) and "table" not in name:
            yield Row(number, cards=rest)
    if is_in_comment:
        raise FileError("a comment starts with { and never ends; close it with }")


def _bridge_hands(game: dict[str, Numbered]) -> list[Row]:
    """Take a game's hands: `N:` and then clockwise from that seat, with `-` for an unknown one."""
    (_, board), (number, deal) = game.pop("board", (0, "")), game.pop("deal", (0, ""))
    first, _, hands = deal.strip("?# ").rpartition(":")
    seated = enumerate(hands.split(), max(_BRIDGE_SEATS.find(first.upper()), 0))
    return [
        Row(number, f"{board} {_BRIDGE_SEATS[seat % 4]}".strip(), cards=cards)
        for seat, cards in seated
        if cards != "-"
    ]


def _json_values(text: str, **options: Any) -> Iterator[tuple[int, Any]]:
    """The values that follow each other in a text, each with the line that it starts on."""
    decoder, line, start, end = json.JSONDecoder(**options), 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise FileError(f"broken JSON: {error}") from None
        except (RecursionError, ValueError) as error:
            raise FileError(f"line {line}: {str(error)[:80]}") from None
        yield line, value


def _json_rows(
    number: int, text: str, rest: Iterator[Numbered], named: NamedRules
) -> Iterator[Row | Numbered]:
    """The hands of a line of JSON, or of a value that starts on this line and fills the rest."""
    lines = gathered([text], "the JSON", MAX_JSON)
    try:
        json.loads(text)
        # A plain list of cards is left to be read as a row, since it may start with an id.
        is_json = "{" in text or holds_cards(text, FEWEST_CARDS + MOST_OF_A_HAND)
    except (RecursionError, ValueError) as error:
        if getattr(error, "pos", 0) >= len(text.rstrip()):  # The value goes on in the next lines.
            lines = gathered(chain(lines, (line for _, line in rest)), "the JSON", MAX_JSON)
            # Python prints a list of hands a hand a line, with quotes that JSON does not allow.
            is_json = not any(_is_hand(line) and '"' not in line for line in lines[:2])
        elif is_json := bool(re.match(r'\s*\{\s*"[^"]*"\s*:', text)):
            yield Row(number, error=f"broken JSON: {getattr(error, 'msg', 'too large')}")
            return
    if not is_json:
        yield from enumerate(lines, number)
        return
    list(_json_values("\n" * (number - 1) + "\n".join(lines)))  # This names the place of any fault.
    marked = "\n".join(_with_line(*each) for each in enumerate(lines, number))
    for _, value in _json_values(marked, object_pairs_hook=_as_object):
        yield from _hands_in(value, Row(number), named)


class _Text(str):
    """A string in JSON, with the line that it stands on."""

    line: int


def _with_line(number: int, text: str) -> str:
    """`json` does not say where it found a string, so each is wrapped with its line's number."""
    return _STRING.sub(lambda s: s[0] if s[1] else f'{{"\\u0000":[{number},{s[0]}]}}', text)


def _as_object(pairs: list[tuple[str, Any]]) -> object:
    keys = [key for key, _ in pairs]
    if keys == ["\0"]:
        text = _Text(pairs[0][1][1])
        text.line = pairs[0][1][0]
        return text
    if len({*keys}) < len(keys):
        raise FileError(f"an object has a key twice, among {quoted(', '.join(keys))}")
    return dict(pairs)


def _hands_in(value: Any, around: Row, named: NamedRules, depth: int = 0) -> Iterator[Row]:
    """Each hand in a value. `around` has the line and the id of whatever holds the value."""
    if depth > _MAX_DEPTH:
        raise FileError(f"line {around.line}: a value is too deeply nested")
    if isinstance(value, dict):
        value = _as_records(value)
    if isinstance(value, list) and any(_is_hand(item) for item in value):
        label = _text_of(value[0])  # A pair such as [7, hand] is an id and its hand.
        is_labelled = len(value) == 2 and not (may_hold_cards(label) or isinstance(value[0], dict))
        for item in value[1:] if is_labelled else value:
            inner = Row(around.line, label) if is_labelled else around
            yield from _hands_in(item, inner, named, depth + 1)
    elif isinstance(value, dict) and not _is_by_suit(value):
        row = _row_of(value, around)
        parts = _parts_of(value, row, named)
        for part, inner in parts:
            yield from _hands_in(part, inner, named, depth + 1)
        if not parts and (depth or row.id):
            yield Row(row.line, row.id, error="the object holds no hand")
    else:
        has_groups = isinstance(value, list) and all(isinstance(item, list) for item in value)
        cards = " | ".join(map(_text_of, value)) if has_groups else _text_of(value)
        yield Row(_line_of(value, around), around.id, cards=cards, marks=around.marks)


def _row_of(fields: dict[str, Any], around: Row) -> Row:
    by_key = {key.strip().lower(): value for key, value in fields.items()}
    names = (_text_of(by_key.get(key)) for key in _ID_KEYS)
    return Row(_line_of(fields, around), next(filter(None, names), around.id))


def _parts_of(fields: dict[str, Any], row: Row, named: NamedRules) -> list[tuple[Any, Row]]:
    """The fields of an object that may hold hands. The others are searched for rules and marks."""
    texts = {key: _text_of(value) for key, value in fields.items()}
    holding = [key for key in fields if may_hold_cards(texts[key]) or _is_hand(fields[key])]
    keys = {key.strip().lower(): key for key in holding or fields}
    own = [keys[name] for name in _HAND_KEYS if name in keys][:1]
    others = [key for key in holding if not (own and repeats(texts[key], texts[own[0]]))]
    for key in (key for key in fields if key not in (*holding, *own)):
        inner = fields[key] if isinstance(fields[key], dict) else {key: fields[key]}
        for name, value in inner.items():
            with on_line(row.line):
                read_field(row, name, _text_of(value), named)
    parts = [(fields[key], row) for key in own]
    for key in (key for key in others if key not in own):
        is_name = isinstance(fields[key], str) or len(holding) > 1
        parts.append((fields[key], Row(row.line, key if is_name else row.id, marks=row.marks)))
    return parts


def _as_records(fields: dict[str, Any]) -> Any:
    """A table that pandas has written by column, as a list with an object for each row."""
    columns = [dict(enumerate(v)) if isinstance(v, list) else v for v in fields.values()]
    is_table = all(isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns)
    if not is_table or not any(key.strip().lower() in _ID_KEYS for key in fields):
        return fields
    return [{key: each[at] for key, each in zip(fields, columns, strict=True)} for at in columns[0]]


def _is_hand(value: Any) -> bool:
    """Whether a value holds most of a hand, or more."""
    return holds_cards(_text_of(value), MOST_OF_A_HAND)


def _is_by_suit(fields: dict[str, Any]) -> bool:
    """Whether an object is a hand such as `{"spades": "AKQ", "hearts": ["9", "2"], …}`."""
    return all(map(suit_named, fields))


def _line_of(value: Any, around: Row) -> int:
    return next((leaf.line for leaf in _leaves(value) if isinstance(leaf, _Text)), around.line)


def _text_of(value: Any) -> str:
    return " ".join(map(str, _leaves(value)))


def _leaves(value: Any) -> Iterator[Any]:
    """The strings and numbers in a value, in order. Of a card's object, only the card."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            by_suit = list(chain.from_iterable(item.items())) if _is_by_suit(item) else None
            waiting += reversed(card_in_object(item) or by_suit or list(item.values()))
        elif isinstance(item, list):
            waiting += reversed(item)
        elif item is not None:
            yield item
