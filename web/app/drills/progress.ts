// The drills that were done and the one in hand, as they are stored, and which miss is due again.
import type { Groups } from "../../shared/cards.ts";
import { type NamedRules, namedRulesText } from "../preferences.ts";
import {
  isCards,
  isFlag,
  isGroups,
  isNumber,
  isText,
  isTime,
  listOf,
  objectOf,
  oneOf,
  orNull,
} from "../shapes.ts";
import { type Format, Store } from "../store.ts";

const MOST_KEPT = 5000; // drills, which fill a quarter of what browsers allow
const PAUSE = 2; // other drills before a miss comes back

/** A hand at a table. */
export interface Problem {
  table: { rules: string; against: string; seat: number | null };
  cards: string[];
  /** A new drill, a miss that has come back, or a split from a match against the bots. */
  source: "new" | "again" | "match";
}

export interface Result extends Problem {
  time: string;
  /** In points a deal. */
  loss: number;
  missed: boolean;
}

export interface Drill extends Problem {
  drafts: Groups[];
  /** The split that was handed in. */
  answer: Groups | null;
  isCounted: boolean;
}

interface Progress {
  results: Result[];
  drill: Drill | null;
}

interface Version1 {
  results: (Omit<Result, "source"> & { table: NamedRules; again: boolean })[];
}

const PROBLEM = {
  table: objectOf({ rules: isText, against: isText, seat: oneOf(null, 1, 2, 3, 4) }),
  cards: (cards: unknown) => isCards(cards) && [10, 13].includes((cards as string[]).length),
  source: oneOf("new", "again", "match"),
};

export const FORMAT: Format<Progress> = {
  version: 2,
  empty: { results: [], drill: null },
  isSound: objectOf({
    results: listOf(objectOf({ ...PROBLEM, time: isTime, loss: isNumber, missed: isFlag })),
    drill: orNull(
      objectOf({
        ...PROBLEM,
        drafts: listOf(isGroups),
        answer: orNull(isGroups),
        isCounted: isFlag,
      }),
    ),
  }),
  migrate: ({ results }: Version1) => ({
    results: results.map(({ table, again, ...rest }) => ({
      ...rest,
      table: { rules: namedRulesText(table), against: table.against, seat: table.seat },
      source: again ? "again" : "new",
    })),
    drill: null,
  }),
};

export const progress = new Store("hazari-drills", FORMAT);

/** Both lists in the order of time. A result that is in both counts once. */
export function merged(results: Result[], more: Result[]): Result[] {
  const byKey = new Map([...results, ...more].map((each) => [`${each.time} ${each.cards}`, each]));
  return [...byKey.values()]
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
    .slice(-MOST_KEPT);
}

export const roundedLoss = (behind: number): number => Math.max(Math.round(10 * behind) / 10, 0);

/** The hands whose last try was a miss, the oldest first. */
export function misses(results: Result[]): Result[] {
  const key = ({ table, cards }: Result) => `${table.rules} ${cards}`;
  const last = new Map(results.map((each) => [key(each), each]));
  return results.filter((each) => each.missed && last.get(key(each)) === each);
}

/** The miss that is due, of those given. Every other drill is a new hand, however many wait. */
export function due(waiting: Result[], results: Result[]): Result | undefined {
  const recent = results.filter(({ source }) => source !== "match").slice(-PAUSE);
  if (recent[recent.length - 1]?.source === "again") return undefined;
  return waiting.find((each) => !recent.includes(each));
}
