// Simulated deals for one hand, and playouts on them, as in `_advice/simulation.py`.
import { around, range, SEATS } from "./checks.ts";
import { type Game, SLOTS } from "./game.ts";
import { dealHands, dealKeys, type Keys, subkeys } from "./keys.ts";
import type { Numbers } from "./machine.ts";
import { sidesOf } from "./rules.ts";
import { draw, type Role, readPlayer, type Strategy, type Style } from "./strategies.ts";

const OPPONENTS = [1, 2, 3];
export const CHUNK_DEALS = 1024;

/** A hand in seat 0, and all that is assumed about its table. */
export class Situation {
  /** The player of seat 0, and then that of each style that may take another seat. */
  readonly players: Role[];
  readonly styles: Style[];

  constructor(
    readonly game: Game,
    readonly hand: number[],
    readonly against: Strategy[],
    readonly play: Role,
    readonly place: number | null,
    readonly totals: number[] | null,
    readonly seed: number,
  ) {
    this.styles = [...new Set(against.flatMap((strategy) => strategy.styles))];
    this.players = [play, ...this.styles.map((style) => style.player)];
    if (game.settings.order === "descending") this.players.fill(readPlayer(game, null));
  }

  get defaultSamples(): number {
    const isMix = this.against.some((strategy) => strategy.styles.length > 1);
    const needsMore = isMix && this.game.settings.order === "descending";
    return this.game.machine.constant(needsMore ? "simulation.MORE_SAMPLES" : "simulation.SAMPLES");
  }

  /** Whether every player that may sit in a seat is this plain one. */
  private seatIs(seat: number, name: string): boolean {
    const styles = seat ? this.against[seat - 1].styles : [];
    const numbers = seat ? styles.map((style) => 1 + this.styles.indexOf(style)) : [0];
    return numbers.every((at) => this.players[at].name === name && !this.players[at].noise);
  }

  /** A bit for each seat that the quick kernels play as `thrifty`, not `strongest-first`. */
  get thriftySeats(): number {
    return range(SEATS).reduce(
      (bits, seat) => bits | (+!this.seatIs(seat, "strongest-first") << seat),
      0,
    );
  }

  /** Whether the kernel for players who only compare strengths gives the right scores. */
  get playersOnlyCompare(): boolean {
    const compares = (seat: number) =>
      this.seatIs(seat, "strongest-first") || this.seatIs(seat, "thrifty");
    return range(SEATS).every(compares) && !this.game.settings.bust_penalty;
  }
}

/** Picks and packed groups, each [hand, slot]. Place 0 leads. */
export function arrangeHands(
  game: Game,
  arranger: Role,
  hands: Numbers<"u1">,
  places: Keys,
  keys: Keys,
) {
  const { machine, tables } = game;
  const picks = machine.empty("u2", hands.length, SLOTS);
  const groups = machine.empty("i4", hands.length, SLOTS);
  const scratch = machine.record("ARRANGER_SCRATCH");
  machine.call(
    "arrange_each",
    tables,
    arranger.record(),
    scratch,
    hands,
    places,
    keys,
    picks,
    groups,
  );
  return { picks, groups };
}

/** Have an arranger split the hand of one seat in some deals, and write its groups. */
function arrangeSeat(
  game: Game,
  arranger: Role,
  seat: number,
  numbers: number[],
  deals: Dealt,
): void {
  const { machine, settings } = game;
  const [, seats, cards] = deals.hands.shape;
  const hands = machine.empty("u1", numbers.length, settings.cards);
  const places = machine.empty("i8", numbers.length);
  const keys = machine.empty("i8", numbers.length);
  const [all, some] = [deals.hands.data, hands.data];
  const [allKeys, someKeys, somePlaces] = [deals.keys.data, keys.data, places.data];
  numbers.forEach((deal, row) => {
    const first = (deal * seats + seat - (SEATS - seats)) * cards;
    for (let at = 0; at < cards; at++) some[row * cards + at] = all[first + at];
    somePlaces[row] = BigInt(around(seat - deals.leaders[deal]));
    someKeys[row] = allKeys[deal];
  });
  const made = arrangeHands(game, arranger, hands, places, subkeys(keys, `arrange ${seat}`)).groups
    .data;
  const groups = deals.groups.data;
  numbers.forEach((deal, row) => {
    for (let slot = 0; slot < SLOTS; slot++) {
      groups[(deal * SEATS + seat) * SLOTS + slot] = made[row * SLOTS + slot];
    }
  });
}

interface Dealt {
  keys: Keys;
  leaders: number[];
  /** [deal, hand, card], for the last seats. */
  hands: Numbers<"u1">;
  /** [deal, seat, slot] */
  groups: Numbers<"i4">;
}

/** The deals of one random stream. The unseen cards are dealt and arranged only when needed. */
export class Deals {
  readonly keys: Keys;
  readonly leaders: Numbers<"i8">;
  readonly groups: Numbers<"i4">;
  private readonly seated: Numbers<"i8">;
  private readonly leaderList: number[];
  private dealt = 0;

  constructor(
    private readonly situation: Situation,
    purpose: string,
    count: number,
  ) {
    const { game, place, seed } = situation;
    const { machine } = game;
    this.keys = dealKeys(machine, seed, purpose, count);
    // Without a given place, the lead goes round the four seats.
    this.leaderList = range(count).map((deal) => around(place ? 1 - place : deal + (seed % SEATS)));
    this.leaders = machine.array("i8", this.leaderList);
    this.groups = machine.zeros("i4", count, SEATS, SLOTS);
    this.seated = machine.zeros("i8", count, SEATS);
  }

  dealUpTo(end: number): void {
    const { game, hand, against, styles } = this.situation;
    const start = this.dealt;
    if (end <= start) return;
    this.dealt = end;
    game.machine.briefly(() => {
      const keys = this.keys.rows(start, end);
      const unseen = game.deck.filter((card) => !hand.includes(card));
      const hands = dealHands(unseen, game.settings.cards, keys);
      const leaders = this.leaderList.slice(start, end);
      const dealt = { keys, leaders, hands, groups: this.groups.rows(start, end) };
      const seated = this.seated.rows(start, end).data;
      for (const seat of OPPONENTS) {
        const strategy = against[seat - 1];
        const byStyle: number[][] = strategy.styles.map(() => []);
        for (const [deal, drawn] of draw(strategy, keys).entries()) byStyle[drawn].push(deal);
        strategy.styles.forEach((style, at) => {
          const player = BigInt(1 + styles.indexOf(style));
          for (const deal of byStyle[at]) seated[deal * SEATS + seat] = player;
          if (byStyle[at].length) arrangeSeat(game, style.arranger, seat, byStyle[at], dealt);
        });
      }
    });
  }

  /** Scores [partition, deal, seat], and what each own group won [partition, deal, slot]. */
  playInFull(own: Numbers<"i4">, start: number, end: number) {
    const { game, players } = this.situation;
    const { machine, tables } = game;
    const distinct = players.map((player) => player.record());
    const stacked = machine.stack("PLAYER", distinct);
    const scores = machine.empty("i2", own.length, end - start, SEATS);
    const gains = machine.empty("i2", own.length, end - start, SLOTS);
    const dealt = [this.groups, this.seated, this.leaders].map((each) => each.rows(start, end));
    dealt.push(subkeys(this.keys.rows(start, end), "play"));
    const scratch = [machine.record("PLAYOUT"), machine.record("MOVE_MEMORY")];
    machine.call("play_in_seat_0", tables, stacked, ...scratch, own, dealt, [scores, gains]);
    return { scores, gains };
  }

  playForScores(own: Numbers<"i4">, start: number, end: number): Numbers<"i2"> {
    const { game, playersOnlyCompare, thriftySeats } = this.situation;
    if (!playersOnlyCompare) return this.playInFull(own, start, end).scores;
    const { machine, tables } = game;
    const [partitions, deals] = [own.length, end - start];
    const won = machine.empty("i8", deals, partitions);
    const dealt = [this.groups.rows(start, end), this.leaders.rows(start, end)];
    const scratch = machine.empty("i8", 2, partitions);
    machine.call("compare_in_seat_0", tables, thriftySeats, own, ...dealt, scratch, won);
    // The kernel gives the four scores of each playout as one number, by deal first.
    const scores = machine.empty("i2", partitions, deals, SEATS);
    const byPartition = new BigInt64Array(machine.buffer, scores.address, partitions * deals);
    const byDeal = won.data;
    for (let at = 0; at < byDeal.length; at++) {
      byPartition[(at % partitions) * deals + Math.floor(at / partitions)] = byDeal[at];
    }
    return scores;
  }

  /** [objective, partition, deal]: the side's points and, with totals, its chance in the match. */
  objectives(scores: Numbers<"i2">, start: number, end: number): Numbers<"f8"> {
    const { game, totals } = this.situation;
    const { machine, settings } = game;
    const count = scores.length * (end - start);
    const objectives = machine.zeros("f8", totals ? 2 : 1, scores.length, end - start);
    const [values, bySeat] = [objectives.data, scores.data];
    for (const seat of sidesOf(settings)[0]) {
      for (let at = 0; at < count; at++) values[at] += bySeat[at * SEATS + seat];
    }
    if (!totals) return objectives;
    const step = settings.dealer_moves === "with-play" ? 1 : -1;
    const later = laterScores(game, this.situation.against[0]);
    const match = [machine.array("i8", totals), settings.target, settings.partnership, step, later];
    const keys = subkeys(this.keys.rows(start, end), "later deals");
    const wins = machine.empty("i8", scores.length, end - start);
    machine.call("count_wins", match, scores, this.leaders.rows(start, end), keys, wins);
    const certain = machine.constant("match_odds.CERTAIN");
    for (const [at, won] of wins.data.entries()) values[count + at] = Number(won) / certain;
    return objectives;
  }
}

/** Sample scores of later deals, from the self-play of the first opponent's likeliest style. */
export function laterScores(game: Game, opponent: Strategy): Numbers<"i4"> {
  const { machine, tables, deck, settings } = game;
  const [{ arranger, player }] = opponent.styles;
  return machine.kept(`later scores ${game.key} ${opponent.name}`, () => {
    const count = machine.constant("simulation.LATER_DEALS");
    const scores = machine.empty("i4", count, SEATS);
    const players = Array(SEATS).fill(player.record());
    machine.briefly(() => {
      const keys = dealKeys(machine, 0, "later deals", count);
      const groups = machine.empty("i4", count, SEATS, SLOTS);
      const hands = dealHands(deck, settings.cards, keys);
      const dealt = { keys, leaders: Array(count).fill(0), hands, groups };
      for (const seat of range(SEATS)) arrangeSeat(game, arranger, seat, range(count), dealt);
      const played = [
        scores,
        machine.empty("i4", count, SEATS, SLOTS),
        machine.empty("u1", count, SEATS * SLOTS),
      ];
      const deals = [groups, machine.zeros("i8", count), subkeys(keys, "play")];
      machine.call("play_each", tables, players, machine.record("PLAYOUT"), ...deals, played);
    });
    return scores;
  });
}

/** Do some work on each chunk of a range of deals, and free its memory after each. */
export function inChunks(
  game: Game,
  start: number,
  end: number,
  size: number,
  work: (start: number, end: number) => void,
): void {
  for (let first = start; first < end; first += size) {
    game.machine.briefly(() => work(first, Math.min(first + size, end)));
  }
}
