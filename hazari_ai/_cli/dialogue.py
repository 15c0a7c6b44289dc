"""The dialogue of a match: tell what happened, ask the person, save."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from typing import TypeVar

from hazari_ai._base.checks import plain, printable
from hazari_ai._base.errors import HazariError
from hazari_ai._cli.output import clear_progress, say
from hazari_ai._formats.outputs import RecordFile
from hazari_ai._formats.positions import read_group, read_partition, read_yes_or_no
from hazari_ai._formats.records import told_apart
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import ALL_INDI_SCORE, seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View
from hazari_ai._play import Hints, LiveMatch, bots_to_name_again
from hazari_ai._views import game_display
from hazari_ai._views.advice_display import declaring_hint, partition_hint
from hazari_ai._views.move_display import move_hint
from hazari_ai._views.review_display import opponents_text
from hazari_ai._views.wording import partition_text, rules_text

_Move = TypeVar("_Move")

_COMMANDS = ("hint", "auto", "totals", "help", "quit")
_ALIASES = {"h": "hint", "a": "auto", "t": "totals", "q": "quit"}
_ALIASES |= {"score": "totals", "?": "help", "exit": "quit"}
_HELP = (
    "Partition: type your groups with | between them, as in AS AH AD | KS QS JS | 8H 8C 5D.",
    "The last group may be left out. To lay a group, type its number or its cards.",
    "At any turn: hint, auto (do as the hint says), totals, help, quit (the match is kept).",
)


class _Left(Exception):
    """The person typed quit, or the input ended."""


class Dialogue:
    def __init__(self, game: LiveMatch, kept: RecordFile, hints: Hints) -> None:
        self._game, self._kept, self._hints = game, kept, hints
        self._opening = game.record()
        self._seat = self._opening.person or 0
        self._names = told_apart([printable(name) for name in self._opening.players])
        self._told: list[str] = []  # of the latest deal
        self._has_hinted = False

    def run(self) -> None:
        """Until the match is over or the person leaves.

        Each of the person's moves is saved at once. The bots' moves follow from the seed, so
        nothing is lost however the program ends.
        """
        _allow_editing()
        self._greet()
        try:
            while self._game.stage != "over":
                self._tell()
                if not self._game.step():
                    self._save()
                    self._take_turn()
                    self._save()
            self._save()
            self._tell()
            say("", game_display.ending_text(self._game.match.result(), self._names))
        except _Left:
            pass
        except KeyboardInterrupt:
            say("", *self._farewell())
            raise
        say(*self._farewell())

    def _farewell(self) -> list[str]:
        if (record := self._kept.record) is None:
            return []
        path, bots = _for_shell(self._kept.path), bots_to_name_again(record)
        lines = [f"The record is in {self._kept.path}."]
        if not record.resume().is_over:
            flag = f" --bots {_for_shell(bots)}" if bots else ""
            lines.append(f"To go on:     hazari play {path}{flag}")
        return [*lines, f"For a review: hazari review {path}"] if record.deals else lines

    def _save(self) -> None:
        self._kept.save(self._game.record())

    def _greet(self) -> None:
        rules, names = self._game.rules, self._names
        say(f"Rules: {rules_text(rules)}. Seed {self._opening.seed}.")
        if rules.partnership:
            say(f"Your partner is {names[(self._seat + 2) % SEATS]}.")
        say(*_HELP, self._totals())

    def _totals(self) -> str:
        return game_display.totals_text(self._game.match.totals, self._game.rules, self._names)

    def _tell(self) -> None:
        """Say whatever the person has not yet been told of the latest deal."""
        if not self._game.openings:
            return
        view, names, match = self._game.view(self._seat), self._names, self._game.match
        lines = ["", game_display.heading(view, names), *game_display.hand_lines(view.hand)]
        if view.partition is not None:
            lines.append(f"Your groups: {partition_text(view.partition)}")
        lines += game_display.play_lines(view, names)
        if len(match.deals) > len(view.history):
            lines += game_display.score_lines(match.deals[-1], match.totals, names)
        is_same_deal = lines[: len(self._told)] == self._told
        if news := lines[len(self._told) :] if is_same_deal else lines:
            say(*news)
        self._told = lines

    def _take_turn(self) -> None:
        game, view = self._game, self._game.view(self._seat)
        if game.stage == "arrange":
            game.lock(self._ask("partition> ", view, read_partition, self._partition_hint))
        elif game.stage == "declare":
            say(f"All your groups are indi. Declare that, and score {ALL_INDI_SCORE}?")
            game.declare(self._ask("yes or no> ", view, read_yes_or_no, self._declaring_hint))
        else:
            say(*game_display.choice_lines(view))
            game.lay(self._ask("lay> ", view, read_group, self._move_hint))

    def _partition_hint(self, view: View) -> tuple[Partition, list[str]]:
        advice = self._hints.arranging(view)
        return (advice.all_indi or advice.ranked[0]).partition, partition_hint(advice)

    def _declaring_hint(self, view: View) -> tuple[bool, list[str]]:
        playing_on, declaring = self._hints.declaring(view)
        return declaring.loss.value < 0, declaring_hint(playing_on, declaring)

    def _move_hint(self, view: View) -> tuple[Group, list[str]]:
        advice = self._hints.laying(view)
        others = [self._names[seat] for seat in seats_from(view.seat)[1:]]
        return advice.best, move_hint(advice, others)

    def _ask(
        self,
        prompt: str,
        view: View,
        read: Callable[[str, View], _Move],
        hint: Callable[[View], tuple[_Move, list[str]]],
    ) -> _Move:
        while True:
            clear_progress()
            text = _read_line(prompt)
            command = _ALIASES.get(text.lower(), text.lower())
            if command in ("hint", "auto") and not self._has_hinted:
                say(f"Hints are for play against {opponents_text(self._hints.opponents)}.")
                self._has_hinted = True
            try:
                if command == "quit":
                    raise _Left
                if command == "auto":
                    return hint(view)[0]
                if command == "hint":
                    say(*hint(view)[1])
                elif command in _COMMANDS:
                    say(*([self._totals()] if command == "totals" else _HELP))
                elif text:
                    return read(text, view)
            except HazariError as error:
                close = get_close_matches(command[:20], _COMMANDS, n=1, cutoff=0.7)
                is_slip = close and command not in _COMMANDS
                say(f"Did you mean {close[0]}?" if is_slip else f"Try again: {error}.")


def _for_shell(word: str) -> str:
    return word if word.isascii() and not re.search("[ ()]", word) else f'"{word}"'


def _read_line(prompt: str) -> str:
    try:
        if sys.stdin is None:
            raise EOFError
        line = input(prompt)
    except EOFError:
        say("")
        raise _Left from None
    if not sys.stdin.isatty():  # so that a scripted match reads like a typed one
        say(line)
    return plain(line).strip()


def _allow_editing() -> None:
    """Bytes that are not text are a typing mistake, and the up arrow brings a mistake back."""
    with suppress(AttributeError, OSError, ValueError):
        sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    if sys.stdin is not None and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
