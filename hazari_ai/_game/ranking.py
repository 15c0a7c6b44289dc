"""How groups rank: their category, their strength, their bonus, and the ranking in brief."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, groupby
from typing import NamedTuple

from hazari_ai._game.cards import ACE, BIG, JACK, KING, SMALL, Card, Group
from hazari_ai._game.rules import Rules

# Weakest first. A low indi is a big group with a lone pair, under rules that rank it below indi.
CATEGORIES = ("low-indi", "indi", "pair", "two-pair", "colour", "run", "colour-run", "troy", "quad")
JUNK_CHANCE = 0.05  # a group that takes its trick less often than this is junk

# Only the cards that share a suit can change a ranking: none, all, or all but one.
_SUITS: dict[int, list[tuple[int, ...]]] = {
    SMALL: [(0, 1, 2), (0, 0, 0)],
    BIG: [(0, 1, 2, 3), (0, 0, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0), (0, 1, 0, 0), (1, 0, 0, 0)],
}


class Ranking(NamedTuple):
    """Where a group stands among those of its size."""

    strength: int
    kind: str
    deciders: tuple[int, ...]  # what is compared, in turn, within the kind

    @property
    def category(self) -> str:
        return "indi" if self.kind == "low-indi" else self.kind

    @property
    def top_rank(self) -> int:
        """The rank that is compared first: a troy's or a pair's, or else the highest card's."""
        return self.deciders[0] // 2 if self.kind.endswith("run") else self.deciders[0]

    @property
    def is_ace_low(self) -> bool:
        """Whether it is a run of A-2-3 or A-2-3-4, wherever the rules place that."""
        return self.kind.endswith("run") and self.deciders[0] % 2 == 1


def rank_group(group: Sequence[Card], rules: Rules) -> Ranking:
    if len(group) == SMALL or rules.big_group == "extended":
        return _rank_whole(group, rules)
    three = best_three(group, rules)
    ranking = _rank_whole(three, rules)
    if rules.big_group == "best-three":
        return ranking
    (kicker,) = (card for card in group if card not in three)
    return _ranking(ranking.kind, (*ranking.deciders, kicker.rank))


def strength(group: Sequence[Card], rules: Rules) -> int:
    """Among groups of one size, the higher number wins."""
    return rank_group(group, rules).strength


def category(group: Sequence[Card], rules: Rules) -> str:
    return rank_group(group, rules).category


def best_three(group: Sequence[Card], rules: Rules) -> tuple[Card, ...]:
    """The three cards of a group that make the strongest small group."""
    return max(combinations(group, SMALL), key=lambda three: _rank_whole(three, rules))


def bonus(ranking: Ranking, rules: Rules) -> int:
    """What a group of this ranking earns on top of a trick that it takes."""
    top = ranking.deciders[0]
    if is_troy(ranking):
        return rules.bonus_ace_troy if top == ACE else rules.bonus_face_troy * (top >= JACK)
    # The bonus stays with A-K-Q even where A-2-3 beats it.
    if ranking.kind == "colour-run" and top == _run_height(ACE):
        return rules.bonus_top_colour_run
    return 0


def is_troy(ranking: Ranking) -> bool:
    """Bonuses and the tie-break count a quad as a troy."""
    return ranking.kind in ("troy", "quad")


def _rank_whole(cards: Sequence[Card], rules: Rules) -> Ranking:
    """The ranking in which every card counts."""
    return _rank_pattern(*_pattern_of(tuple(cards)), rules.ace_low_run, rules.big_pair)


@lru_cache(maxsize=1024)  # a deal asks about the same few groups again and again
def _pattern_of(cards: tuple[Card, ...]) -> tuple[tuple[int, ...], bool]:
    """The ranks from the highest, and whether the cards are of one suit."""
    ranks = tuple(sorted([card.rank for card in cards], reverse=True))
    return ranks, len({card.suit for card in cards}) == 1


@cache
def _rank_pattern(
    ranks: tuple[int, ...], one_suit: bool, ace_low_run: str, big_pair: str
) -> Ranking:
    by_count = tuple(sorted(set(ranks), key=lambda rank: (ranks.count(rank), rank), reverse=True))
    match [ranks.count(rank) for rank in by_count]:
        case [4]:
            return _ranking("quad", by_count)
        case [3, *_]:
            return _ranking("troy", by_count[:1])
        case [2, 2]:
            return _ranking("two-pair", by_count)
        case [2, 1]:
            return _ranking("pair", by_count)
        case [2, 1, 1]:
            return _ranking(big_pair, by_count)
    if height := _height_as_run(ranks, ace_low_run):
        return _ranking("colour-run" if one_suit else "run", (height,))
    return _ranking("colour" if one_suit else "indi", ranks)


def _height_as_run(ranks: tuple[int, ...], ace_low_run: str) -> int:
    """How high different, falling ranks stand among runs, or 0 if they are no run."""
    if ranks[0] - ranks[-1] == len(ranks) - 1:
        return _run_height(ranks[0])
    if ranks[0] == ACE and ranks[1] == len(ranks):
        second, highest = _run_height(KING) + 1, _run_height(ACE) + 1
        return {"no": 0, "lowest": 1, "second": second, "highest": highest}[ace_low_run]
    return 0


def _run_height(top_rank: int) -> int:
    # The rank is doubled to leave room for A-2-3 just above A-K-Q or K-Q-J.
    return 2 * top_rank


def _ranking(kind: str, deciders: tuple[int, ...]) -> Ranking:
    number = CATEGORIES.index(kind)
    for digit in (*deciders, 0, 0, 0)[:4]:
        number = number * 32 + digit
    return Ranking(number, kind, deciders)


class Tier(NamedTuple):
    """A category, with its strongest and its weakest group."""

    kind: str
    strongest: Group
    weakest: Group


def tiers_by_size(rules: Rules) -> dict[str, list[Tier]]:
    """The tiers of the small groups and of the big ones, from the strongest down."""
    return {"small": _tiers(SMALL, rules), "big": _tiers(BIG, rules)}


def _tiers(size: int, rules: Rules) -> list[Tier]:
    examples = {rank_group(cards, rules): cards for cards in _each_pattern(size, rules)}
    tiers = []
    for kind, found in groupby(sorted(examples, reverse=True), lambda ranking: ranking.kind):
        groups = [examples[ranking] for ranking in found]
        tiers.append(Tier(kind, Group(groups[0]), Group(groups[-1])))
    return tiers


def _each_pattern(size: int, rules: Rules) -> Iterator[tuple[Card, ...]]:
    """A group of the deck for each choice of ranks and of the cards that share a suit."""
    deck = rules.deck
    for spades in combinations_with_replacement(range(0, len(deck), 4), size):
        for suits in reversed(_SUITS[size]):
            cards = tuple(deck[spade + suit] for spade, suit in zip(spades, suits, strict=True))
            if len(set(cards)) == size:
                yield cards
