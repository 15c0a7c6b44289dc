"""The one list of built-in strategies."""

from dataclasses import dataclass, field

DEFAULT_OPPONENT = DEFAULT_PLAYER = "equilibrium"


@dataclass(frozen=True)
class Entry:
    """A built-in arranger or player. Its `Role` is named as text, to be imported on first use."""

    code: str
    summary: str
    usual_player: str = ""
    options: dict[str, object] = field(default_factory=dict)  # with their defaults
    simulates: bool = False  # If so, it also gets the option `play`, for its own rollouts.
    searches: bool = False  # If so, it reads hidden hands, and needs compiled opponents.

    @property
    def defaults(self) -> dict[str, object]:
        """Its own options, and the noise that any quick role can be given."""
        return self.options if self.simulates else self.options | {"noise": 0}


_EXPERT_OPTIONS: dict[str, object] = {"against": DEFAULT_OPPONENT, "aim": "match", "learn": True}

ARRANGERS = {
    "random": Entry(
        "_strategies.baselines:RandomArranger",
        "any valid partition, each equally likely",
        "thrifty",
    ),
    "greedy": Entry(
        "_strategies.baselines:Greedy",
        "the strongest small group, then the strongest of the rest",
        "thrifty",
    ),
    "balanced": Entry(
        "_strategies.baselines:Balanced", "makes its weakest group as strong as it can", "thrifty"
    ),
    "peaks": Entry(
        "_strategies.baselines:Peaks",
        "its strongest possible group, and the weakest rest",
        "thrifty",
    ),
    "percentile": Entry(
        "_strategies.baselines:Percentile", "most tricks expected against random groups", "thrifty"
    ),
    "casual": Entry(
        "_strategies.baselines:Casual", "the best melds that it can find, in any slot", "thrifty"
    ),
    "rule-of-thumb": Entry(
        "_strategies.baselines:RuleOfThumb",
        "scores that a person can add up, rounded from equilibrium's",
        "rule-of-thumb",
    ),
    "equilibrium": Entry(
        "_strategies.learnt:LearntArranger",
        "learnt by self-play; the strongest quick one",
        "equilibrium",
        {"model": ""},
    ),
    "monte-carlo": Entry(
        "_advice.monte_carlo:MonteCarlo",
        "the evaluator's best partition",
        DEFAULT_PLAYER,
        {"samples": 256, "against": DEFAULT_OPPONENT},
        simulates=True,
    ),
    "expert": Entry(
        "_advice.monte_carlo:MonteCarlo",
        "the evaluator with many samples, learning the table and playing for the match",
        "expert",
        {"samples": 8192, **_EXPERT_OPTIONS},
        simulates=True,
    ),
}

PLAYERS = {
    "strongest-first": Entry(
        "_strategies.baselines:StrongestFirst",
        "always its strongest small group; the big group last",
    ),
    "thrifty": Entry(
        "_strategies.baselines:Thrifty",
        "leads its strongest; follows with the weakest that takes the trick",
    ),
    "random": Entry("_strategies.baselines:RandomPlayer", "any group that it may lay"),
    "rule-of-thumb": Entry(
        "_strategies.baselines:RuleOfThumbPlayer",
        "leads the big group, then its weakest; follows as thrifty does",
    ),
    "equilibrium": Entry(
        "_strategies.learnt:LearntPlayer",
        "learnt by self-play, from what has been laid",
        options={"model": ""},
    ),
    "expert": Entry(
        "_reading.best_move:Searcher",
        "searches over the hidden hands",
        options={"samples": 2048, **_EXPERT_OPTIONS},
        simulates=True,
        searches=True,
    ),
}


# The pool for a table whose habits are unknown, with each style's weight by the order of laying.
# It is our guess, and rests on no data. In descending order the strongest group first is the
# natural way to arrange, so `greedy` counts for more there.
POOL = {
    "equilibrium": {"free": 12, "descending": 20},
    "greedy": {"free": 1, "descending": 12},
    "balanced": {"free": 2, "descending": 1},
    "percentile": {"free": 2, "descending": 1},
    "rule-of-thumb": {"free": 1, "descending": 1},
    "equilibrium@noise=0.1": {"free": 1, "descending": 3},
    "greedy@noise=0.1": {"free": 1, "descending": 3},
    "percentile@noise=0.2": {"free": 1, "descending": 1},
}
# The quick bots for people to play against. Each is another name for an arranger with its usual
# player. A match record stores this table, so it may change from one release to the next.
LEVELS = {"easy": "greedy", "medium": "casual", "hard": "equilibrium"}
# Whole strategies that are made from the others.
COMPOSED = {
    "mixed": "our pool of styles, for a table whose habits are unknown",
    "mix": "built-in strategies by weight, as in mix@greedy=2@equilibrium=1",
    "profile": "habits that `hazari profile` learnt: FILE.json, or profile@file=FILE@player=NAME",
    **{level: f"a level to play against: {name}" for level, name in LEVELS.items()},
}
STRATEGY_NAMES = (*ARRANGERS, *COMPOSED)
QUICK_ARRANGERS = tuple(name for name, entry in ARRANGERS.items() if not entry.simulates)
# Those that a profile chooses among. `casual` was made to be played against, and is not one.
FITTED_ARRANGERS = tuple(name for name in QUICK_ARRANGERS if name != "casual")
