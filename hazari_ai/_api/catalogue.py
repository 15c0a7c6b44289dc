"""The built-in strategies: their names, what they do, and their options."""

from dataclasses import dataclass, field

DEFAULT_OPPONENT = "equilibrium"
DEFAULT_PLAYER = "equilibrium"


@dataclass(frozen=True)
class Entry:
    summary: str
    usual_player: str = ""
    options: dict[str, object] = field(default_factory=dict)  # with their defaults


_EXPERT_OPTIONS: dict[str, object] = {"against": DEFAULT_OPPONENT, "aim": "match"}

ARRANGERS = {
    "random": Entry("any valid partition, each equally likely", "thrifty"),
    "greedy": Entry("the strongest small group, then the strongest of the rest", "thrifty"),
    "balanced": Entry("makes its weakest group as strong as it can", "thrifty"),
    "peaks": Entry("its strongest possible group, and the weakest rest", "thrifty"),
    "percentile": Entry("most tricks expected against random groups", "thrifty"),
    "equilibrium": Entry(
        "learnt by self-play; the strongest quick one", "equilibrium", {"model": ""}
    ),
    "monte-carlo": Entry(
        "the evaluator's best partition",
        DEFAULT_PLAYER,
        {"samples": 256, "against": DEFAULT_OPPONENT},
    ),
    "expert": Entry(
        "the evaluator with many samples, playing for the match",
        "expert",
        {"samples": 8192, **_EXPERT_OPTIONS},
    ),
}
PLAYERS = {
    "strongest-first": Entry("always its strongest small group; the big group last"),
    "thrifty": Entry("leads its strongest; follows with the weakest that takes the trick"),
    "random": Entry("any group that it may lay"),
    "equilibrium": Entry("learnt by self-play, from what has been laid", options={"model": ""}),
    "expert": Entry("searches over the hidden hands", options={"samples": 1024, **_EXPERT_OPTIONS}),
}


def strategies() -> dict[str, list[dict[str, object]]]:
    """The built-in `arrangers` and `players`, each with a summary and its options' defaults."""

    def listed(entries: dict[str, Entry]) -> list[dict[str, object]]:
        return [
            {"name": name, "summary": entry.summary, "options": dict(entry.options)}
            | ({"usual_player": entry.usual_player} if entry.usual_player else {})
            for name, entry in entries.items()
        ]

    return {"arrangers": listed(ARRANGERS), "players": listed(PLAYERS)}
