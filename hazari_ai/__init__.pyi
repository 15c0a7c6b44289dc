from ._advice.results import Advice, Comparison, Explorer, ScoredPartition, Tables
from ._api.advice import best_partition, best_partitions, explorer, score_all, score_partition
from ._api.arena import match, sweep, tournament
from ._api.export import export
from ._api.game import compare, play_deal, random_hand, strength
from ._api.learning import exploit, profile, train
from ._api.moves import move, review
from ._api.strategies import arrange, check_strategy, mix, strategies
from ._arena.results import ArenaResult, SweepResult, TableResult, TournamentResult
from ._base.errors import (
    CardError,
    FileError,
    HazariError,
    IllegalMoveError,
    OptionError,
    PartitionError,
    RulesError,
    StrategyError,
)
from ._formats.records import MatchRecord
from ._game.cards import Card, Group, Hand
from ._game.deal import DealResult, Trick
from ._game.match import MatchResult
from ._game.partition import Partition
from ._game.rules import Rules
from ._game.view import View
from ._learning.results import Exploit, Profile, Training, Worth
from ._reading.move_advice import MoveAdvice, ScoredMove
from ._review.results import Decision, PlayerReview, Review
from ._strategies.base import Arranger, Mix, Player
from ._strategies.bot import Arrangement
from ._strategies.resolver import StrategyLike
from ._strategies.users import load_once
from ._strategies.valued import Partitions, maximise
from ._strategies.views import Views
from ._version import __version__

__all__ = [
    "Advice",
    "ArenaResult",
    "Arrangement",
    "Arranger",
    "Card",
    "CardError",
    "Comparison",
    "DealResult",
    "Decision",
    "Exploit",
    "Explorer",
    "FileError",
    "Group",
    "Hand",
    "HazariError",
    "IllegalMoveError",
    "MatchRecord",
    "MatchResult",
    "Mix",
    "MoveAdvice",
    "OptionError",
    "Partition",
    "PartitionError",
    "Partitions",
    "Player",
    "PlayerReview",
    "Profile",
    "Review",
    "Rules",
    "RulesError",
    "ScoredMove",
    "ScoredPartition",
    "StrategyError",
    "StrategyLike",
    "SweepResult",
    "TableResult",
    "Tables",
    "TournamentResult",
    "Training",
    "Trick",
    "View",
    "Views",
    "Worth",
    "__version__",
    "arrange",
    "best_partition",
    "best_partitions",
    "check_strategy",
    "compare",
    "exploit",
    "explorer",
    "export",
    "load_once",
    "match",
    "maximise",
    "mix",
    "move",
    "play_deal",
    "profile",
    "random_hand",
    "review",
    "score_all",
    "score_partition",
    "strategies",
    "strength",
    "sweep",
    "tournament",
    "train",
]
