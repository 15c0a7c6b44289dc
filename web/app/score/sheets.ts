// Score sheets for real tables, as they are stored, and what their rows add up to.
import type { Settings, Table } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { SEATS } from "../../shared/cards.ts";
import { catalogue, wholeNumber } from "../../shared/language.ts";
import {
  isFlag,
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

const say = catalogue({ player: ["Player {number}", "খেলোয়াড় {number}"] });

/** One player's part in a deal. Its amounts are numbers, or text while they are being typed. */
export interface Entry<Amount = number> {
  /** The points of the cards in the tricks that they took. */
  points: Amount;
  bonus: Amount;
  penalty: Amount;
  /** Whether they declared All-Indi. */
  declared: boolean;
}

export interface Sheet {
  /** When it was begun, which also tells it from the others. */
  time: string;
  /** In the order of play. */
  names: string[];
  rules: Settings;
  /** The seat for which advice plays to win the match. */
  you: number | null;
  deals: Entry[][];
  /** Rows that are being typed, by their index. A new deal's is `new`. */
  drafts: Record<string, Entry<string>[] | undefined>;
}

const isRow = (isAmount: typeof isText) =>
  listOf(objectOf({ points: isAmount, bonus: isAmount, penalty: isAmount, declared: isFlag }), 4);
const isSheet = objectOf({
  time: isTime,
  names: listOf(isText, 4),
  rules: isRules,
  you: orNull(oneOf(...SEATS)),
  deals: listOf(isRow(isNumber)),
  drafts: (drafts) =>
    drafts instanceof Object && Object.values(drafts).filter(Boolean).every(isRow(isText)),
});

/** The newest first. */
export const sheets = new Store<{ sheets: Sheet[] }>("hazari-sheets", {
  version: 1,
  empty: { sheets: [] },
  isSound: objectOf({ sheets: listOf(isSheet) }),
});

export function newSheet(rules: Settings): Sheet {
  const { names = ["", "", "", ""], you = null } = sheets.value.sheets[0] ?? {};
  return { time: new Date().toISOString(), names, rules, you, deals: [], drafts: {} };
}

export function changeSheet({ time }: Sheet, changed: (latest: Sheet) => Partial<Sheet>): void {
  sheets.change((all) => ({
    sheets: all.sheets.map((each) => (each.time === time ? { ...each, ...changed(each) } : each)),
  }));
}

export const namesOf = ({ names }: Sheet): string[] =>
  names.map((name, seat) => name.trim() || say("player", { number: seat + 1 }));

export const pointsOf = (row: Entry[]): number => row.reduce((sum, { points }) => sum + points, 0);

/** A sheet has no cards for the engine to referee, so this applies the rules' amounts to a row. */
export function scoresOf(row: Entry[], { settings, all_indi_score }: Table): number[] {
  return row.map(({ points, bonus, penalty, declared }) => {
    const taken = points || -settings.bust_penalty;
    return (declared ? all_indi_score : taken + bonus) - penalty || 0;
  });
}

/** The tricks of a player who declared All-Indi go to nobody, so they need not be written down. */
export function addsUp(row: Entry[], table: Table): boolean {
  const missing = table.points - pointsOf(row);
  return missing === 0 || (missing > 0 && row.some(({ declared }) => declared));
}

export function useStanding(sheet: Sheet | undefined) {
  const table = useReply("table", sheet ? { rules: sheet.rules } : null).answer;
  const deals = table && sheet?.deals.map((row) => ({ scores: scoresOf(row, table) }));
  return useReply("standing", deals ? { rules: sheet?.rules, deals } : null);
}

/** The seat whose points are left to be filled in, and those points, once the other three are known. */
export function filledIn(typed: Entry<string>[], pot: number) {
  const empty = SEATS.filter((seat) => !typed[seat].points.trim());
  const points = typed.reduce((left, each) => left - (wholeNumber(each.points) ?? 0), pot);
  // Once the whole pot is given out, everyone else has nothing.
  const isKnown = points === 0 || (empty.length === 1 && points > 0);
  return { seats: isKnown ? empty : [], points };
}

/** The row, or null while an amount is missing or is not a number. */
export function readRow(typed: Entry<string>[], pot: number): Entry[] | null {
  const rest = filledIn(typed, pot);
  const row = typed.map((entry, seat) => ({
    points: rest.seats.includes(seat) ? rest.points : wholeNumber(entry.points),
    bonus: wholeNumber(entry.bonus.trim() || "0"),
    penalty: wholeNumber(entry.penalty.trim() || "0"),
    declared: entry.declared,
  }));
  return row.some((entry) => Object.values(entry).includes(null)) ? null : (row as Entry[]);
}
