// A match against three bots, as it is stored, and the moves that take it on. The player has seat 0.
import type { Grade, Refereed, Settings, Standing } from "../../engine/types.ts";
import { dealHands, type Group, type Groups, randomBelow, SEATS } from "../../shared/cards.ts";
import { dealRulesText } from "../../shared/rules.ts";
import { GRADES, isFault } from "../Arranging.tsx";
import { merged, progress, roundedLoss } from "../drills/progress.ts";
import { engine, offered } from "../engine.ts";
import {
  isCards,
  isFlag,
  isGroups,
  isNumber,
  isRules,
  isText,
  isTime,
  listOf,
  objectOf,
  oneOf,
  orNull,
} from "../shapes.ts";
import { Store } from "../store.ts";

export const YOU = 0;
export const LEVELS = ["easy", "medium", "hard"] as const;
export type Level = (typeof LEVELS)[number];
const COSTLIEST = 3;

export interface Deal {
  leader: number;
  hands: Group[];
  /** The player's split after each change, until it is locked. */
  drafts: Groups[];
  hinted: boolean;
  /** Null until the player has locked theirs. */
  partitions: Groups[] | null;
  /** Whether each seat declares All-Indi. The player's is null while they are being asked. */
  declares: (boolean | null)[];
  laid: Groups;
  /** How many tricks have been cleared from the table. */
  cleared: number;
  judged: { grade: Grade; loss: number; best: Groups } | null;
}

export interface Match {
  time: string;
  rules: Settings;
  level: Level;
  /** What the level meant when the match began. */
  strategy: string;
  seed: number;
  firstDealer: number;
  /** The last may be unfinished. */
  deals: Deal[];
}

const isSeat = oneOf(...SEATS);
const isDeal = objectOf({
  leader: isSeat,
  hands: listOf(isCards, 4),
  drafts: listOf(isGroups),
  hinted: isFlag,
  partitions: orNull(listOf(isGroups, 4)),
  declares: listOf(orNull(isFlag), 4),
  laid: isGroups,
  cleared: isNumber,
  judged: orNull(objectOf({ grade: oneOf(...GRADES), loss: isNumber, best: isGroups })),
});
const isMatch = objectOf({
  time: isTime,
  rules: isRules,
  level: oneOf(...LEVELS),
  strategy: isText,
  seed: isNumber,
  firstDealer: isSeat,
  deals: listOf(isDeal),
});

export const playing = new Store<{ level: Level; match: Match | null }>("hazari-match", {
  version: 1,
  empty: { level: "medium", match: null },
  isSound: objectOf({ level: oneOf(...LEVELS), match: orNull(isMatch) }),
});

/** Takes a match on from where it stood. If another tab has moved it meanwhile, that move stands. */
function advance(from: Match, deals: Deal[]): void {
  const isUnmoved = (latest: Match | null) => JSON.stringify(latest) === JSON.stringify(from);
  playing.change(({ match }) => (isUnmoved(match) ? { match: { ...from, deals } } : {}));
}

export const lastDeal = ({ deals }: Match): Deal => deals[deals.length - 1];

export function changeDeal(match: Match, fields: Partial<Deal>): void {
  advance(match, [...match.deals.slice(0, -1), { ...lastDeal(match), ...fields }]);
}

export const isFinished = ({ partitions, cleared }: Deal): boolean =>
  cleared === partitions?.[YOU].length;

/** A seat's place in the first trick, from 1. */
export const placeOf = (seat: number, { leader }: Deal): number => ((seat - leader + 4) % 4) + 1;

/** The seats that have declared All-Indi so far. They declare in turn, from the leader. */
export function declared(deal: Deal): number[] {
  const inTurn = SEATS.map((turn) => (deal.leader + turn) % 4);
  const asked = deal.declares[YOU] === null ? inTurn.slice(0, inTurn.indexOf(YOU)) : inTurn;
  return asked.filter((seat) => deal.declares[seat]);
}

export const asPlayed = (deal: Deal) => ({
  partitions: deal.partitions ?? [],
  leader: deal.leader,
  laid: deal.laid,
  declare: declared(deal),
});

export const standingRequest = ({ rules, firstDealer, deals }: Match) => ({
  rules,
  first_dealer: firstDealer,
  deals: deals.filter(isFinished).map(asPlayed),
});

/** What advice assumes in a deal: the bots as they are, and the player's true place. */
export const situationOf = ({ rules, strategy }: Match, deal: Deal) => ({
  rules,
  against: strategy,
  seat: placeOf(YOU, deal),
});

function newDeal(rules: Settings, leader: number): Deal {
  const unplayed = { partitions: null, declares: SEATS.map(() => false), laid: [], cleared: 0 };
  return {
    leader,
    hands: dealHands(rules.cards),
    drafts: [],
    hinted: false,
    ...unplayed,
    judged: null,
  };
}

export async function begin(rules: Settings, level: Level): Promise<void> {
  const opening = { rules, level, strategy: offered.levels[level], seed: randomBelow(2 ** 30) };
  const match: Match = {
    time: new Date().toISOString(),
    ...opening,
    firstDealer: randomBelow(4),
    deals: [],
  };
  const { leader } = await engine.ask("standing", standingRequest(match));
  playing.change((latest) => ({
    match: latest.match ?? { ...match, deals: [newDeal(rules, leader)] },
  }));
}

export function dealAgain(match: Match, { leader }: Standing): void {
  advance(match, [...match.deals, newDeal(match.rules, leader)]);
}

/** What a bot is told beside its own cards. */
function botRequest(match: Match, seat: number) {
  const { rules, strategy, seed, deals } = match;
  return {
    rules,
    strategy,
    seat: placeOf(seat, lastDeal(match)),
    seed: seed + 4 * deals.length + seat,
  };
}

/** The table is redrawn only once the referee has seen the move, so that it never blinks. */
async function move(match: Match, fields: Partial<Deal>): Promise<void> {
  await engine.ask("referee", {
    rules: match.rules,
    ...asPlayed({ ...lastDeal(match), ...fields }),
  });
  changeDeal(match, fields);
}

export async function lock(match: Match, groups: Groups): Promise<void> {
  const own = await engine.ask("split", { partition: groups, rules: match.rules });
  const bots = await Promise.all(
    SEATS.slice(1).map((seat) =>
      engine.ask("arrange", { hand: lastDeal(match).hands[seat], ...botRequest(match, seat) }),
    ),
  );
  await move(match, {
    drafts: [],
    partitions: [own, ...bots].map((each) => each.groups),
    declares: [own.may_declare ? null : false, ...bots.map((each) => each.declares)],
  });
}

export const declare = (match: Match, declares: boolean): Promise<void> =>
  move(match, { declares: [declares, ...lastDeal(match).declares.slice(1)] });

export const lay = (match: Match, group: Group): Promise<void> =>
  move(match, { laid: [...lastDeal(match).laid, group] });

/** The group that a strategy would lay for the seat whose turn it is. */
export async function choose(
  match: Match,
  { turn, legal }: Refereed,
  strategy = match.strategy,
): Promise<Group> {
  const deal = lastDeal(match);
  if (turn === null || !deal.partitions || legal.length === 1) return legal[0];
  const { group } = await engine.ask("lay", {
    ...botRequest(match, turn),
    strategy,
    partition: deal.partitions[turn],
    laid: deal.laid,
    declared: declared(deal).map((seat) => placeOf(seat, deal)),
  });
  return group;
}

export async function clearTrick(match: Match): Promise<void> {
  const deal = { ...lastDeal(match), cleared: lastDeal(match).cleared + 1 };
  const deals = [...match.deals.slice(0, -1), deal];
  await engine.ask("standing", standingRequest({ ...match, deals }));
  advance(match, deals);
}

/** The deals in which the player's split clearly lost most, with their numbers. */
export function costliest({ deals }: Match) {
  const faults = deals.flatMap((deal, at) =>
    deal.judged && isFault(deal.judged.grade) ? [{ deal, number: at + 1, ...deal.judged }] : [],
  );
  return faults.sort((one, other) => other.loss - one.loss).slice(0, COSTLIEST);
}

/** Keeps the grade of the last deal. With the match's last grade, its costliest splits join the drills. */
export function keepGrade(
  match: Match,
  grade: Grade,
  behind: number,
  best: Groups,
  isOver: boolean,
): void {
  changeDeal(match, { judged: { grade, loss: roundedLoss(behind), best } });
  if (!isOver || !playing.value.match) return;
  const rules = dealRulesText(match.rules, offered.presets);
  const added = costliest(playing.value.match).map(({ deal, loss }) => ({
    time: match.time,
    table: { rules, against: match.level, seat: placeOf(YOU, deal) },
    cards: deal.hands[YOU],
    source: "match" as const,
    loss,
    missed: true,
  }));
  progress.change(({ results }) => ({ results: merged(results, added) }));
}
