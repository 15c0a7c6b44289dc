// A score sheet written out: as text for a chat, and as CSV for a spreadsheet.
import type { Standing, Table } from "../../engine/types.ts";
import { catalogue, day, figure } from "../../shared/language.ts";
import { sideName } from "../parts.tsx";
import { namesOf, type Sheet, scoresOf } from "./sheets.ts";

const say = catalogue({
  title: ["Hazari, {day}", "হাজারি, {day}"],
  winner: ["Winner: {name}", "জয়ী: {name}"],
});

export function sheetText(sheet: Sheet, table: Table, standing: Standing): string {
  const { sides, side_totals, winner } = standing;
  const names = namesOf(sheet);
  const deal = (scores: number[], at: number) =>
    `${figure(at + 1)}) ${scores.map((score) => figure(score)).join(" · ")}`;
  return [
    say("title", { day: day(sheet.time) }),
    ...(winner === null ? [] : [say("winner", { name: sideName(sides[winner], names) })]),
    ...sides.map((seats, side) => `${sideName(seats, names)}: ${figure(side_totals[side])}`),
    "",
    names.join(" · "),
    ...sheet.deals.map((row, at) => deal(scoresOf(row, table), at)),
  ].join("\n");
}

/** A spreadsheet would run a name such as `=1+1` as a formula, were it not for the `'` in front. */
const cell = (name: string): string =>
  `"${name.replace(/^[=+\-@＝＋－＠]/, "'$&").replaceAll('"', '""')}"`;

/** The mark at its start tells Excel that it is UTF-8. */
export function sheetCsv(sheet: Sheet, table: Table, standing: Standing): string {
  const rows = [
    ["deal", ...namesOf(sheet).map(cell)],
    ...sheet.deals.map((row, at) => [at + 1, ...scoresOf(row, table)]),
    ["total", ...standing.totals],
  ];
  return `\ufeff${rows.map((row) => `${row.join(",")}\r\n`).join("")}`;
}
