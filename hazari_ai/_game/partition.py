"""A hand split into groups, and which splits the rules allow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hazari_ai._base.errors import PartitionError
from hazari_ai._base.shown import Shown
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.ranking import best_three, category, strength
from hazari_ai._game.rules import Rules


@dataclass(frozen=True, repr=False)
class Partition(Shown):
    """A hand's small groups from the strongest down, then its big group.

    >>> import hazari_ai as hz
    >>> groups = ["8H 8C 5D", "AS AH AD", "TS 7H 3D 2C", "KS QS JS"]
    >>> partition = hz.Partition.of(groups, hz.Rules())
    >>> print(partition)
    AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C
    >>> partition.categories
    ('troy', 'colour-run', 'pair', 'indi')
    """

    groups: tuple[Group, ...]
    rules: Rules = field(compare=False)

    @classmethod
    def of(cls, groups: Iterable[Iterable[int | str]], rules: Rules) -> Partition:
        """The partition with these groups, given in any order. It is not checked."""
        made = [Group(group) for group in groups]
        made.sort(key=lambda group: (len(group), -strength(group, rules), group))
        return cls(tuple(made), rules)

    @property
    def small(self) -> tuple[Group, ...]:
        return self.groups[:-1]

    @property
    def big(self) -> Group:
        return self.groups[-1]

    @property
    def hand(self) -> Hand:
        return Hand(card for group in self.groups for card in group)

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(category(group, self.rules) for group in self.groups)

    @property
    def is_all_indi(self) -> bool:
        return set(self.categories) == {"indi"}

    def __iter__(self) -> Iterator[Group]:
        return iter(self.groups)

    def __str__(self) -> str:
        return " | ".join(map(str, self.groups))

    def __repr__(self) -> str:
        return f"<Partition {self}>"


def is_valid(partition: Partition) -> bool:
    """Whether a partition of the right shape keeps to `big_weakest`."""
    rules = partition.rules
    if not rules.big_weakest:
        return True
    return strength(best_three(partition.big, rules), rules) <= strength(partition.small[-1], rules)


def check_valid(partition: Partition) -> Partition:
    if not is_valid(partition):
        rules, weakest = partition.rules, partition.small[-1]
        three = Group(best_three(partition.big, rules))
        raise PartitionError(
            f"the big group must be the weakest (big_weakest), but its best three cards, {three} "
            f"({category(three, rules)}), beat the small group {weakest} "
            f"({category(weakest, rules)})"
        )
    return partition
