"""The runner of episodes, and its options. Each of the three environments is a layer over it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hazari_ai._base.checks import check_range, nearest_name, quoted
from hazari_ai._base.errors import IllegalMoveError, OptionError
from hazari_ai._engine import environment, matches
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.dealing import MATCH_PURPOSE, deal_hands, generator, subkeys
from hazari_ai._engine.jit import Array, Record
from hazari_ai._engine.observations import (
    ACTIONS,
    ARRANGING,
    DECLARE,
    DECLARING,
    DECLINE,
    IDLE,
    LAY,
    Observation,
    observe_each,
)
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing.players import PLAYER, PLAYER_INPUTS
from hazari_ai._engine.tables import tables_for
from hazari_ai._formats.notation import parse_hand
from hazari_ai._formats.records import DealInProgress, MatchRecord
from hazari_ai._game import match
from hazari_ai._game.cards import DECK, SEATS, Group, Hand, check_different
from hazari_ai._game.deal import DealResult, Trick, seats_from
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Speed, Strategy
from hazari_ai._strategies.registry import LEVELS
from hazari_ai._strategies.seated import Seated
from hazari_ai._strategies.views import group_of, partition_of

AGENTS = tuple(f"player_{seat}" for seat in range(SEATS))

_Hands = Sequence[Hand | None]  # by seat; None is left to chance
_ANY_HANDS = (None,) * SEATS


class Task(NamedTuple):
    rules: Rules
    is_match: bool
    rewards_win: bool
    render_mode: str | None


def read_task(rules: RulesLike, episode: str, reward: str, render_mode: str | None) -> Task:
    for name, value, known in (
        ("episode", episode, ("deal", "match")),
        ("reward", reward, ("points", "win")),
        ("render_mode", render_mode, (None, "ansi")),
    ):
        if value not in known:
            raise OptionError(f"{name} is {known[0]!r} or {known[1]!r}, not {quoted(value)}")
    if reward == "win" and episode == "deal":
        raise OptionError("only a match has a winner, so reward='win' needs episode='match'")
    return Task(Rules.parse(rules), episode == "match", reward == "win", render_mode)


def read_first_deal(options: Any, rules: Rules, *also_known: str) -> tuple[_Hands, int | None]:
    """The hands and the leader that the options of `reset` choose for the first deal."""
    options, known = {} if options is None else options, ("hands", "leader", *also_known)
    if not isinstance(options, Mapping):
        raise OptionError(f"the options of reset are a dict, not {quoted(options)}")
    for name in options:
        if name not in known:
            hint = nearest_name(str(name), known)
            raise OptionError(f"reset has no option {quoted(name)}; {hint}")
    hands, leader = options.get("hands"), options.get("leader")
    return (
        _ANY_HANDS if hands is None else _read_hands(hands, rules),
        None if leader is None else check_range("leader", leader, 0, SEATS - 1),
    )


def _read_hands(given: Any, rules: Rules) -> _Hands:
    given = given.tolist() if isinstance(given, np.ndarray) else given
    listed = [given] if isinstance(given, str | Hand) else given
    if not isinstance(listed, list | tuple) or len(listed) > SEATS:
        raise OptionError(f"hands is a list of up to four, from seat 0, not {quoted(given)}")
    hands = [None if each is None else parse_hand(_as_cards(each), rules) for each in listed]
    check_different([card for hand in hands for card in hand or ()])
    return (*hands, *[None] * (SEATS - len(hands)))


def _as_cards(hand: Any) -> Any:
    """A hand may be a list of card numbers, as the actions have them."""
    hand = hand.tolist() if isinstance(hand, np.ndarray) else hand
    if not isinstance(hand, list | tuple):
        return hand
    return [
        DECK[check_range("a card", each, 0, len(DECK) - 1)] if hasattr(each, "__index__") else each
        for each in hand
    ]


class Outcome(NamedTuple):
    """What one step did in each episode."""

    rewards: Array  # [episode, seat]
    terminated: Array
    truncated: Array
    was_masked: Array


class Episodes:
    """Many episodes, one a row. `bots` sit from seat 1, and the other seats are agents'.

    If all bots are compiled, they move inside the kernel unless `in_python` is set. Otherwise each
    is asked with a plain view, and the finished deals are kept for those views and for `record`.
    """

    def __init__(
        self, count: int, task: Task, bots: Sequence[Strategy] = (), in_python: bool = True
    ) -> None:
        self._task, self.rules, self._tables = task, task.rules, tables_for(task.rules)
        self._bots = dict(enumerate(bots, 1))
        self._in_python = in_python or not all(bot.speed is Speed.COMPILED for bot in bots)
        self._compiled = {} if self._in_python else self._bots
        self._players, self._first_player = _players_of(self._compiled)
        self._games = np.zeros(count, environment.GAME)
        self._builders = np.zeros(count, environment.BUILDER)
        self._seeds, self._style_keys, self._first_leaders = np.zeros((3, count), np.int64)
        self._finished = np.zeros(count, np.int64)  # how many deals each episode has had
        self._totals = np.zeros((count, SEATS), np.int64)
        self._standings = np.zeros((count, 1), matches.MATCH_SCORE)
        self._history: dict[int, list[DealResult]] = {}
        self._seated: dict[int, dict[int, Seated]] = {}
        self.has_begun = False

    @property
    def is_over(self) -> Array:
        over: Array = self._games["stage"] == IDLE
        return over

    def turn(self, row: int) -> int:
        return int(self._games["turn"][row])

    def allowed(self, row: int) -> int:
        """A bit for each action that the seat whose turn it is may take."""
        return int(self._games["actions"][row])

    def masks(self) -> Array:
        bits: Array = (self._games["actions"][:, None] >> np.arange(ACTIONS)) & 1
        return bits.astype(np.bool_)

    def observe(self, seat: int, rows: Array | slice = slice(None)) -> Observation:
        seen = environment.seen_by(self._tables, self._games[rows], self._builders[rows], seat)
        return observe_each(seen, self.rules.target)

    def state(self) -> Array:
        return np.hstack([self.observe(seat)["observation"] for seat in range(SEATS)])

    def start(
        self, rows: Array, seeds: Array, hands: _Hands = _ANY_HANDS, leader: int | None = None
    ) -> None:
        """Start new episodes at these rows. A seed decides all the chance in its episode."""
        self._finished[rows] = self._totals[rows] = self._standings[rows] = 0
        self._seeds[rows] = seeds
        self._style_keys[rows] = self._keys(rows, "match")
        dealers = self._keys(rows, "cut") % SEATS
        self._first_leaders[rows] = dealers + 1 if leader is None else leader
        for row in rows.tolist() if self._in_python else ():
            key, self._history[row] = self._style_keys[row], []
            self._seated[row] = {seat: Seated(bot.drawn(key)) for seat, bot in self._bots.items()}
        self._deal(rows, hands)
        self.has_begun = True

    def act(self, actions: Array) -> Outcome:
        """Take an action in each episode that is not over, and play on to an agent's next choice.

        Each action must be below ACTIONS. A random legal action replaces one that is masked.
        """
        is_going, actions = ~self.is_over, actions.astype(np.int64)
        was_masked = is_going & ((self._games["actions"] >> actions) & 1 == 0)
        rows = np.flatnonzero(is_going)
        self._take(rows, actions[rows])
        self._move_bots(rows)
        terminated, truncated = np.zeros((2, len(actions)), np.bool_)
        outcome = Outcome(np.zeros((len(actions), SEATS)), terminated, truncated, was_masked)
        if len(ended := np.flatnonzero(is_going & self.is_over)):
            self._end_deals(ended, outcome)
        return outcome

    def record(self, row: int) -> MatchRecord:
        game, in_progress = self._games[row], None
        if game["stage"] != IDLE:
            views = [self._view(row, seat) for seat in range(SEATS)]
            hands, partitions = zip(*((view.hand, view.partition) for view in views), strict=True)
            declined = _seats_marked(game, "declined")
            in_progress = DealInProgress(
                hands, partitions, views[0].declared, declined, _laid(game)
            )
        names = (AGENTS[0], *(bot.name for bot in self._bots.values())) if self._bots else AGENTS
        seed, dealer = int(self._seeds[row]), int(self._first_leaders[row] - 1) % SEATS
        return MatchRecord(
            self.rules, names, seed, dealer, tuple(self._history[row]), in_progress, levels=LEVELS
        )

    def render(self, row: int) -> str:
        """What is open to everyone at the table, as text."""
        from hazari_ai._views.game_display import open_lines

        number = self._finished[row] + (not self.is_over[row])
        totals = self._totals[row].tolist()
        return "\n".join(open_lines(self._view(row, 0), AGENTS, totals, int(number)))

    def _deal(self, rows: Array, chosen: _Hands = _ANY_HANDS) -> None:
        rules, keys = self.rules, self._keys(rows, "cards")
        games = np.zeros(len(rows), environment.GAME)
        hands = games["hands"][:, :, : rules.cards]
        rest = sorted(set(rules.deck).difference(*filter(None, chosen)))
        hands[:, [hand is None for hand in chosen]] = deal_hands(rest, rules.cards, keys)
        for seat, hand in enumerate(chosen):
            if hand is not None:
                hands[:, seat] = hand
        step = 1 if rules.dealer_moves == "with-play" else -1
        games["leader"] = (self._first_leaders[rows] + step * self._finished[rows]) % SEATS
        games["key"], games["totals"] = subkeys(keys, "play"), self._totals[rows]
        games["players"], style_keys = environment.BY_ACTIONS, self._style_keys[rows]
        for seat, bot in self._compiled.items():
            games["players"][:, seat] = self._first_player[seat] + bot.draw(style_keys)
            places, own_keys = (seat - games["leader"]) % SEATS, subkeys(keys, f"arrange {seat}")
            for style, among in bot.split(style_keys):
                own = hands[among, seat], places[among], own_keys[among]
                picks, _ = arrange_hands(self._tables, style.arranger.record, *own)
                games["picks"][among, seat] = picks
        self._games[rows] = games
        environment.start_deals(self._tables, self._games, self._builders, rows)
        self._move_bots(rows)

    def _take(self, rows: Array, actions: Array) -> None:
        rules, deals = (self._tables, self.rules.all_indi), (self._games, self._builders)
        inputs = np.empty(PLAYER_INPUTS, np.int32)
        environment.take_actions(*rules, self._players, *deals, rows, actions, inputs)

    def _end_deals(self, rows: Array, outcome: Outcome) -> None:
        """Score the finished deals at these rows, and deal again where a match goes on."""
        games, deals = self._games[rows], np.zeros(len(rows), matches.ROW)
        deals["block"] = rows
        matches.record_round(self._tables, games["deal"], games["groups"], games["declared"], deals)
        matches.score_round(self.rules, self._standings, deals)
        self._totals[rows] += deals["scores"] * ~deals["is_tie_break"][:, None]
        for row in rows.tolist() if self._in_python else ():
            self._history[row].append(self._result(row))
        self._finished[rows] += 1
        for number, side in enumerate(self.rules.sides):
            points, has_won = deals["scores"][:, side].sum(axis=1), deals["winner"] == number
            for seat in side:
                outcome.rewards[rows, seat] = has_won if self._task.rewards_win else points
        is_decided = (deals["winner"] != matches.NOBODY) | (not self._task.is_match)
        is_too_long = ~is_decided & (self._finished[rows] >= match.MAX_DEALS)
        outcome.terminated[rows], outcome.truncated[rows] = is_decided, is_too_long
        if len(going_on := rows[~is_decided & ~is_too_long]):
            self._deal(going_on)

    def _move_bots(self, rows: Array) -> None:
        """Ask the bots in Python until it is an agent's turn, and take their choices as actions."""
        for row in rows.tolist() if self._in_python else ():
            while self.allowed(row) and self.turn(row) in self._bots:
                actions = np.array(self._ask_bot(row, self.turn(row)), np.int64)
                self._take(np.full(len(actions), row), actions)

    def _ask_bot(self, row: int, seat: int) -> list[int]:
        bot, view, stage = self._seated[row][seat], self._view(row, seat), self._games["stage"][row]
        if stage == DECLARING:
            return [DECLARE if bot.declares(view) else DECLINE]
        purpose = f"seat {seat}" if stage == ARRANGING else f"seat {seat}, trick {len(view.tricks)}"
        rng = generator(self._keys(np.array([row]), purpose)[0])
        if stage == ARRANGING:
            return [card for group in bot.arrange(view, rng).small for card in group]
        return [LAY + slot_of(bot.play(view, rng), view)]

    def _view(self, row: int, seat: int) -> View:
        game, rules = self._games[row], self.rules
        leader = trick_leader = int(game["leader"])
        tricks, table = [], _laid(game)
        for winner in game["winners"][: len(table) // SEATS].tolist():
            tricks.append(Trick(trick_leader, table[:SEATS], winner))
            trick_leader, table = winner, table[SEATS:]
        cards = game["cards"][seat].tolist()
        return View(
            rules,
            Hand(game["hands"][seat, : rules.cards].tolist()),
            seat,
            leader,
            totals=tuple(game["totals"].tolist()),
            history=tuple(self._history.get(row, ())),
            partition=partition_of(cards, rules) if any(cards) else None,
            declared=_seats_marked(game, "declared"),
            tricks=tuple(tricks),
            table=table,
        )

    def _result(self, row: int) -> DealResult:
        view, cards = self._view(row, 0), self._games["cards"][row].tolist()
        partitions = [partition_of(own, self.rules) for own in cards]
        return DealResult(self.rules, tuple(partitions), view.leader, view.declared, view.tricks)

    def _keys(self, rows: Array, purpose: str) -> Array:
        """Keys for the rows' present deals. They are those of `hazari play` with the same seed."""
        seeds, numbers = self._seeds[rows], self._finished[rows]
        return environment.keys_by_seed(seeds, MATCH_PURPOSE + purpose, numbers)


def check_action(action: Any, allowed: int = -1) -> int:
    """The action as a number, if it is in the space and among the bits of `allowed`."""
    number = check_range("an action", action, 0, ACTIONS - 1)
    if not (allowed >> number) & 1:
        legal = [each for each in range(ACTIONS) if (allowed >> each) & 1]
        raise IllegalMoveError(f"action {number} is masked out; expected one of {legal}")
    return number


def slot_of(group: Group, view: View) -> int:
    """A group's index in the locked partition. The big group is 3, even with ten cards."""
    assert view.partition is not None
    return BIG_SLOT if group.is_big else view.partition.groups.index(group)


def _laid(game: Record) -> tuple[Group, ...]:
    return tuple(group_of(cards) for cards in game["laid"].tolist() if cards)


def _seats_marked(game: Record, field: str) -> tuple[int, ...]:
    """The seats that have "declared" or "declined", in the order in which they were asked."""
    return tuple(seat for seat in seats_from(int(game["leader"])) if game[field][seat])


def _players_of(bots: dict[int, Strategy]) -> tuple[Array, dict[int, int]]:
    """The player records of all the bots' styles, and the index of each seat's first.

    A record is large, so seats with the same bot share theirs.
    """
    records: list[Record] = []
    starts = {}
    for bot in bots.values():
        if id(bot) not in starts:
            starts[id(bot)] = len(records)
            records += [style.player.record for style in bot.styles]
    return np.array(records, PLAYER), {seat: starts[id(bot)] for seat, bot in bots.items()}
