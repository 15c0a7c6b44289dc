"""Checks of the objects whose constructors check nothing, before a kernel reads them."""

from hazari_ai._base.checks import check_range
from hazari_ai._base.errors import IllegalMoveError, OptionError, RulesError
from hazari_ai._formats.notation import parse_hand, parse_partition
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS, Hand, check_different
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View


def hand_and_rules(view: View) -> tuple[Hand, Rules]:
    """A view's own, checked. Strategies come here every deal, so a sound view passes quickly."""
    rules = view.rules if isinstance(view.rules, Rules) else Rules.parse(view.rules)
    hand = view.hand if isinstance(view.hand, Hand) else Hand(view.hand)
    is_sound = len(hand) == rules.cards and hand[-1] < len(rules.deck)
    return (hand if is_sound else parse_hand(hand, rules)), rules


def check_deals(source: object) -> None:
    """Replay the deals of a record or a result. Those in files are checked as they are read."""
    if isinstance(source, DealResult):
        _check_deal(source, source.rules)
    elif isinstance(source, MatchRecord):
        for deal in source.deals:
            _check_deal(deal, source.rules)


def _check_deal(given: DealResult, rules: Rules) -> None:
    if not isinstance(rules, Rules) or given.rules.for_deal() != rules.for_deal():
        raise RulesError("a deal was played under other rules than those of its record")
    if len(given.partitions) != SEATS:
        raise OptionError(f"a deal has four partitions, not {len(given.partitions)}")
    partitions = [parse_partition(each, rules) for each in given.partitions]
    check_different([card for partition in partitions for card in partition.hand])
    leader = check_range("leader", given.leader, 0, SEATS - 1)
    declared = [check_range("a seat that declares", seat, 0, SEATS - 1) for seat in given.declared]
    deal = Deal(partitions, leader, rules, declared, given.laid)
    if deal.result().tricks != tuple(given.tricks) or partitions != list(given.partitions):
        raise IllegalMoveError("a deal's tricks or groups are not in the order that its rules give")
