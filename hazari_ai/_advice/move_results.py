"""What the search for a move answers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hazari_ai._advice.results import Scored
from hazari_ai._game.cards import Group
from hazari_ai._game.rules import Rules
from hazari_ai._game.shown import Shown
from hazari_ai._game.view import View

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, kw_only=True)
class ScoredMove(Scored):
    """One move's figures. Its points are those of the whole deal."""

    group: Group
    win_chance: float  # to take this trick

    def to_dict(self) -> dict[str, Any]:
        return {"group": [str(card) for card in self.group], **self._figures()}


@dataclass(frozen=True)
class MoveAdvice(Shown):
    """The legal moves, the best first."""

    view: View = field(repr=False)
    against: tuple[str, ...]
    seed: int
    samples: int
    moves: tuple[ScoredMove, ...]
    explained: float  # the share of imagined deals in which the opponents would have done just so
    quick_trained: bool

    @property
    def best(self) -> Group:
        return self.moves[0].group

    @property
    def rules(self) -> Rules:
        return self.view.rules

    def to_dict(self) -> dict[str, Any]:
        return {
            "best": [str(card) for card in self.best],
            "rules": self.rules.to_dict(),
            "against": list(self.against),
            "quick_trained": self.quick_trained,
            "seat": self.view.place,
            "seed": self.seed,
            "samples": self.samples,
            "explained": self.explained,
            "moves": [move.to_dict() for move in self.moves],
        }

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame([move.to_dict() | {"group": str(move.group)} for move in self.moves])

    def __str__(self) -> str:
        from hazari_ai._views.move_text import move_lines

        return "\n".join(move_lines(self))
