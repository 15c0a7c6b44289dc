"""The plans of a single table, a tournament and a sweep."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, pairwise, permutations

from hazari_ai._arena.entries import Cell
from hazari_ai._arena.plan import CardSupply, Entrant, Plan, Seating, Table, TableSet
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Strategy

_EVERY_FOUR_UP_TO = 7  # entries; with more, a table for every four would outnumber the duels
_ORDERS = [(0, *rest) for rest in permutations((1, 2, 3))]  # the six orders round a table


def table_plan(
    rules: Rules, strategies: Sequence[Strategy], cards: CardSupply, rotate: bool
) -> Plan:
    """One table. Each of the four players has its own bucket and random stream."""
    labels = _labels(strategies)
    entrants = tuple(Entrant(labels[at], strategies[at], at) for at in range(SEATS))
    table = Table(tuple(range(SEATS)), tuple((at,) for at in range(SEATS)))
    table_set = TableSet(rules, entrants, (table,), SEATS if rotate else 1)
    return Plan(rules, cards, (table_set,), labels, SEATS, tuple(combinations(range(SEATS), 2)))


def duel_bucket(count: int, entry: int, opponent: int) -> int:
    """The bucket of one entry against one opponent, in a tournament of `count` entries.

    The first `count` buckets each pool all the duels of one entry.
    """
    return count * (1 + entry) + opponent


def mixed_bucket(count: int, entry: int) -> int:
    """An entry's bucket at the mixed tables: the unused number of its duel with itself."""
    return duel_bucket(count, entry, entry)


def main_buckets(count: int) -> int:
    """How many buckets the standings rest on. Any later ones serve only the payoffs."""
    return count * (count + 1)


def entries_at(plan: Plan, table: Table) -> list[tuple[int, int]]:
    """For each seat at a tournament's table, its entry, and that entry's bucket there alone."""
    return [
        (buckets[0] if plan.rules.partnership else entrant, buckets[-1])
        for entrant, buckets in zip(table.lineup, table.buckets, strict=True)
    ]


def tournament_plan(
    rules: Rules,
    entries: Sequence[Sequence[Strategy]],
    cards: CardSupply,
    names: Sequence[str | None],
) -> Plan:
    """An entry is one strategy, or in a partnership one or two. It may have a name of its own."""
    count, strategies = len(entries), [strategy for entry in entries for strategy in entry]
    entrants = tuple(map(Entrant, _labels(strategies), strategies))
    numbers = iter(range(len(entrants)))
    members = [[next(numbers) for _ in entry] for entry in entries]
    labels = tuple(
        name or "+".join(entrants[at].label for at in each)
        for name, each in zip(names, members, strict=True)
    )
    if rules.partnership:
        # Where partners are alike, two more rotations would only repeat the first two.
        tables, rotations = _partnership_duels(members), 2 if len(entrants) == count else SEATS
    else:
        tables, rotations = _with_payoffs(_duels(count) + _mixed_tables(count), count), SEATS
    pairs = tuple(
        (duel_bucket(count, one, other), duel_bucket(count, other, one))
        for one, other in combinations(range(count), 2)
    )
    table_set = TableSet(rules, entrants, tuple(tables), rotations)
    last = max(bucket for table in tables for seat in table.buckets for bucket in seat)
    return Plan(rules, cards, (table_set,), labels, max(last + 1, main_buckets(count)), pairs)


def sweep_plan(
    rules: Rules, cells: Sequence[Cell], lineups: Sequence[Sequence[Strategy]], cards: CardSupply
) -> Plan:
    """A table set and a bucket for each cell. The tested strategy is first in its lineup."""
    table_sets = []
    for bucket, (cell, strategies) in enumerate(zip(cells, lineups, strict=True)):
        names, tested = _labels(strategies), cell.rules.side_of(0)
        entrants = [Entrant(f"{strategies[0].name} ({cell.label})", strategies[0])]
        entrants += [Entrant(names[at], strategies[at], at) for at in range(1, SEATS)]
        lineup = tuple(0 if at in tested else at for at in range(SEATS))
        table = Table(lineup, tuple((bucket,) if at in tested else () for at in range(SEATS)))
        table_sets.append(TableSet(cell.rules, tuple(entrants), (table,), SEATS, cell.values))
    # Two cells are compared if they differ in the value of only one name.
    pairs = tuple(
        (at, to)
        for (at, one), (to, other) in combinations(enumerate(cell.values for cell in cells), 2)
        if sum(str(one[name]) != str(other[name]) for name in one) == 1
    )
    labels = tuple(cell.label for cell in cells)
    return Plan(rules, cards, tuple(table_sets), labels, len(cells), pairs)


def _labels(strategies: Iterable[Strategy]) -> tuple[str, ...]:
    """Their names, with a number where different strategies share one."""
    kinds: dict[str, list[dict[str, str]]] = {}
    labels = []
    for strategy in strategies:
        seen = kinds.setdefault(strategy.name, [])
        if strategy.fingerprints not in seen:
            seen.append(strategy.fingerprints)
        number = seen.index(strategy.fingerprints) + 1
        labels.append(strategy.name if number == 1 else f"{strategy.name} #{number}")
    return tuple(labels)


def _duels(count: int) -> list[Table]:
    return [
        Table((one, other, other, other), ((one, duel_bucket(count, one, other)), (), (), ()))
        for one, other in permutations(range(count), 2)
    ]


def _with_payoffs(tables: Iterable[Table], count: int) -> list[Table]:
    """Open a bucket for each entry at each table. One that is alone in a duel has its own."""
    opened: dict[tuple[int, int], int] = {}

    def completed(table: int, entry: int, buckets: tuple[int, ...]) -> tuple[int, ...]:
        if len(buckets) == 2:
            return buckets
        return (*buckets, opened.setdefault((table, entry), main_buckets(count) + len(opened)))

    return [
        Table(each.lineup, tuple(map(partial(completed, at), each.lineup, each.buckets)))
        for at, each in enumerate(tables)
    ]


def _partnership_duels(members: Sequence[Sequence[int]]) -> list[Table]:
    tables, count = [], len(members)
    for one, other in combinations(range(count), 2):
        lineup = (members[one][0], members[other][0], members[one][-1], members[other][-1])
        sides = ((one, duel_bucket(count, one, other)), (other, duel_bucket(count, other, one)))
        tables.append(Table(lineup, sides * 2))
    return tables


def _mixed_tables(count: int) -> list[Table]:
    return [
        Table(lineup, tuple((mixed_bucket(count, entry),) for entry in lineup))
        for lineup in mixed_lineups(count)
    ]


def mixed_lineups(count: int) -> list[Seating]:
    """Tables at which every entry sits equally often."""
    if count == 2:
        return [(0, 0, 1, 1), (0, 1, 0, 1)]
    if count == 3:
        return [
            (twice, one, twice, other)
            for twice, one, other in permutations(range(3))
            if one < other
        ]
    if count == SEATS:
        return list(_ORDERS)
    if count <= _EVERY_FOUR_UP_TO:
        fours = list(combinations(range(count), SEATS))
        # Five entries make only five tables, too few to balance who plays before whom.
        return _in_fair_orders(fours * 2 if count == 5 else fours)
    spaced = (
        tuple((first + gap * at) % count for at in range(SEATS))
        for first in range(count)
        for gap in range(1, count)
    )
    return [lineup for lineup in spaced if len(set(lineup)) == SEATS]


def _in_fair_orders(fours: Sequence[Seating]) -> list[Seating]:
    """Reorder each table so that every entry plays just before every other about as often."""

    def neighbours(lineup: Seating) -> Counter[tuple[int, int]]:
        return Counter(pairwise((*lineup, lineup[0])))

    lineups = list(fours)
    met = sum(map(neighbours, lineups), Counter())
    for at, four in list(enumerate(fours)) * 3:  # three greedy passes
        met -= neighbours(lineups[at])
        orders = [tuple(four[place] for place in order) for order in _ORDERS]
        lineups[at] = min(orders, key=lambda each: sum(met[pair] for pair in neighbours(each)))
        met += neighbours(lineups[at])
    return lineups
