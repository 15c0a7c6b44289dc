"""The environments' actions and observations over the plain rules: the oracle for their kernels."""

import numpy as np

from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.observations import ACTIONS, DECLARE, DECLINE, LAY, SIZE
from hazari_ai._engine.tables import layout_for
from hazari_ai._game.partition import Partition
from hazari_ai._play import LiveMatch
from hazari_ai.rl import unpack

STAGES = ("arrange", "declare", "lay")


class Draft:
    """A partition that is built card by card, from the list of all the valid ones."""

    def __init__(self, hand, rules):
        self.hand, self.rules = hand, rules
        self.groups, self.open, self.loose = [], [], list(hand)
        # Each row has a valid partition's small groups, with a bit for each place in the hand.
        picks = find_candidates(hand, rules).picks[:, : rules.small_groups]
        self.completions = layout_for(rules.cards)["mask"][picks]

    @property
    def pickable(self):
        held = self.bits(self.open)
        mates = np.bitwise_or.reduce(self.completions[self.completions & held == held])
        return [card for card in self.loose if mates & self.bits([card])]

    def pick(self, card):
        """Returns the partition once it is complete."""
        self.loose.remove(card)
        self.open.append(card)
        if len(self.open) == 3:
            has_group = (self.completions == self.bits(self.open)).any(axis=1)
            self.completions = self.completions[has_group]
            self.groups, self.open = [*self.groups, self.open], []
        is_complete = len(self.groups) == self.rules.small_groups
        return Partition.of([*self.groups, self.loose], self.rules) if is_complete else None

    def bits(self, cards):
        return sum(1 << self.hand.index(card) for card in cards)


def slot_of(group, view):
    return 3 if group.is_big else view.partition.groups.index(group)


def observe(view, stage, draft=None):
    """`stage` is None when it is another player's turn."""
    vector, mask = np.zeros(SIZE, np.float32), np.zeros(ACTIONS, np.int8)
    parts = unpack(vector)
    parts["stage"][:] = [stage == each for each in STAGES]
    if view.partition is not None:
        for group in view.unplayed:
            parts["groups"][slot_of(group, view), list(group)] = 1
        for group in view.legal if view.table else ():
            parts["would_take"][slot_of(group, view)] = view.would_take(group)
        mask[[DECLINE, DECLARE]] = stage == "declare"
        mask[[LAY + slot_of(group, view) for group in view.legal]] = stage == "lay"
    elif draft is None:
        parts["loose"][list(view.hand)] = 1
    else:
        parts["loose"][draft.loose] = parts["open"][draft.open] = mask[draft.pickable] = 1
        for row, cards in zip(parts["groups"], draft.groups, strict=False):
            row[cards] = 1
    show_table(parts, view)
    return {"observation": vector, "action_mask": mask}


def show_table(parts, view):
    def from_me(seat):
        return (seat - view.seat) % 4

    for number, trick in enumerate(view.tricks):
        parts["winners"][number, from_me(trick.winner)] = 1
        for seat in range(4):
            parts["tricks"][number, from_me(seat), list(trick.laid_by(seat))] = 1
    leader = view.tricks[-1].winner if view.tricks else view.leader
    for turn, group in enumerate(view.table):
        parts["table"][from_me(leader + turn), list(group)] = 1
    parts["leader"][from_me(view.leader)] = 1
    for seat, total in enumerate(view.totals):
        parts["declared"][from_me(seat)] = seat in view.declared
        parts["totals"][from_me(seat)] = max(-1, min(total / view.rules.target, 1))


class PlainMatch:
    """The match that a record with no deals begins, played by numbered actions."""

    def __init__(self, record, bots):
        self.game = LiveMatch(record, bots)
        self.play_on()

    def observe(self, seat):
        view = self.game.view(seat)
        is_own_turn = self.game.stage in STAGES and seat == self.game.turn
        return observe(view, self.game.stage, self.draft) if is_own_turn else observe(view, None)

    def act(self, action):
        game, view = self.game, self.game.view(self.game.turn)
        if game.stage == "declare":
            game.declare(action == DECLARE)
        elif game.stage == "lay":
            game.lay(next(each for each in view.legal if LAY + slot_of(each, view) == action))
        elif partition := self.draft.pick(action):
            game.lock(partition)
        else:
            return
        self.play_on()

    def play_on(self):
        while self.game.step():
            pass
        game, self.draft = self.game, None
        if game.stage == "arrange":
            self.draft = Draft(game.view(game.turn).hand, game.rules)
