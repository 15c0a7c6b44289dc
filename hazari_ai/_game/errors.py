"""One error for each kind of bad input. Every message is a single line that names the cause."""

from collections.abc import Iterable


class HazariError(ValueError):
    """Bad input of any kind."""


class CardError(HazariError):
    """A card, hand or group that cannot be read, or that the deck does not hold."""


class PartitionError(HazariError):
    """A partition of the wrong shape, or one that the rules forbid."""


class RulesError(HazariError):
    """An unknown preset, variant or setting, a value out of range, or a broken rules file."""


class IllegalMoveError(HazariError):
    """A group laid or a declaration made against the rules."""


class StrategyError(HazariError):
    """A strategy that cannot be loaded, that raised an exception, or that broke the rules."""


class OptionError(HazariError):
    """An option outside its limits."""


class FileError(HazariError):
    """A file or folder that cannot be read or written, or that holds something else."""


class MissingExtraError(OptionError, ImportError):
    """One of our errors, and what code that probes for an optional package catches."""

    @classmethod
    def of(cls, library: str, extra: str) -> "MissingExtraError":
        return cls(f'{library} is not installed; in the clone, run: pip install ".[{extra}]"')


def nearest_name(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest known one, or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(name.lower(), names, n=1):
        return f"did you mean '{close[0]}'?"
    return "expected one of " + ", ".join(names)


def check_range(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number within the limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise OptionError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    number: int = value.__index__()
    if not low <= number <= high:
        raise OptionError(f"{name} must be from {low:,} to {high:,}, not {number:,}")
    return number


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it goes into a message: one short line, with no control characters."""
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[:limit] + "...")
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number that large"
    shown = " ".join(repr(value).split())
    return shown if len(shown) <= limit else shown[:limit] + "..."
