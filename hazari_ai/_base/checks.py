"""Cleaning and checking what a user gives, and quoting it back in a message."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from hazari_ai._base.errors import OptionError

MAX_SAMPLES = 10_000_000
MAX_SEED = 2**63 - 1

_T = TypeVar("_T")

_TO_ASCII = str.maketrans(
    {
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        # Dropped: the selectors that make a symbol an emoji, and the end-of-file mark of DOS.
        **dict.fromkeys("\ufe0e\ufe0f\x1a"),
    }
)
# These characters break a line, steer a terminal, reverse later text, or are illegal in XML.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """The text with straight quotes, plain spaces, dashes and digits, and nothing invisible."""
    if text.isascii():
        return text.replace("\x1a", "")
    return "".join(
        str(unicodedata.decimal(char, char))
        for char in unicodedata.normalize("NFKC", text).translate(_TO_ASCII)
        if unicodedata.category(char) != "Cf"
    )


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it goes into a message: one short line, with no control characters."""
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[:limit] + "...")
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number that large"
    try:
        shown = " ".join(repr(value).split())
    except RecursionError:
        return "a value nested that deeply"
    return shown if len(shown) <= limit else shown[:limit] + "..."


def nearest_name(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest known one, or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(name.lower(), names, n=1):
        return f"did you mean {quoted(close[0])}?"
    return "expected one of " + ", ".join(
        each if each.isprintable() else quoted(each) for each in names
    )


def check_range(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number within the limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise OptionError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}"
        )
    number: int = value.__index__()
    if not low <= number <= high:
        shown = f"{number:,}" if number.bit_length() <= 128 else quoted(number)
        raise OptionError(f"{name} must be from {low:,} to {high:,}, not {shown}")
    return number


def at_most(limit: int, what: str, items: Iterable[_T]) -> list[_T]:
    """The items as a list. Too many are refused without being counted, since they may not end."""
    listed = list(islice(items, limit + 1))
    if len(listed) > limit:
        raise OptionError(f"too many {what}; the limit is {limit:,}")
    return listed


def check_samples(samples: object) -> int:
    return check_range("samples", samples, 1, MAX_SAMPLES)


def check_seed(seed: object) -> int:
    return check_range("seed", seed, 0, MAX_SEED)


def folded(name: str) -> str:
    """The form in which two spellings of a name are equal, whatever their case and composition."""
    return " ".join(unicodedata.normalize("NFC", plain(name).casefold()).split())


def printable(text: str) -> str:
    """Text on one line, with `?` for each control character. Joiners are spelling, and stay."""
    return _UNPRINTABLE.sub("?", text)
