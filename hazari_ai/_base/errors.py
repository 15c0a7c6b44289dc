"""One error for each kind of bad input. Every message is a single line that names the cause."""


class HazariError(ValueError):
    """Bad input of any kind."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback through our code."""
        return [f"{type(self).__name__}: {self}"]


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
    """An optional package is not installed. It is an ImportError too, as callers expect."""

    @classmethod
    def of(cls, library: str, extra: str) -> "MissingExtraError":
        return cls(f'{library} is not installed; in the clone, run: pip install ".[{extra}]"')
