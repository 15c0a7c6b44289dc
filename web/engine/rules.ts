// The settings of a request, from text or from an object.
import { entry, oneOf, SEATS, shortText, sum, whole } from "./checks.ts";
import type { RuleBook } from "./data.ts";
import type { Settings } from "./types.ts";
import { quoted } from "./words.ts";

const MOST_TOTAL = 1_000_000;
const SWITCHES: Record<string, string> = { yes: "true", on: "true", no: "false", off: "false" };

export function readRules(book: RuleBook, given: unknown): Settings {
  const freeOrder = book.presets["free-order"];
  if (typeof given === "object" && given !== null && !Array.isArray(given)) {
    return { ...freeOrder, ...readSettings(book, Object.entries(given)) };
  }
  const parts = shortText("rules", given).split(/,| with (?=\w+=)/);
  let settings = freeOrder;
  let changedBy = "";
  for (const part of parts.map((each) => each.trim()).filter(Boolean)) {
    const preset = entry(book.presets, asWord(part));
    if (preset && changedBy) {
      throw new Error(
        `the preset ${part} sets everything, so it would undo '${changedBy}'; put the preset first`,
      );
    }
    settings = preset ?? { ...settings, ...settingsIn(book, part) };
    changedBy = preset ? "" : part;
  }
  return { ...settings };
}

function settingsIn(book: RuleBook, part: string): Partial<Settings> {
  const variant = entry(book.variants, asWord(part));
  if (variant) return variant;
  const [name, ...value] = part.split("=");
  if (value.length) return readSettings(book, [[name, value.join("=")]]);
  const known = [...Object.keys(book.presets), ...Object.keys(book.variants)];
  throw new Error(`no preset or variant is named ${quoted(part)}; ${oneOf(known)}`);
}

function readSettings(book: RuleBook, given: [string, unknown][]): Partial<Settings> {
  const pairs = given.map(([typed, value]) => {
    const name = asWord(typed).replaceAll("-", "_");
    const setting = entry(book.settings, name);
    if (!setting) {
      throw new Error(`unknown setting ${quoted(typed)}; ${oneOf(Object.keys(book.settings))}`);
    }
    const word = asWord(typeof value === "object" ? "" : String(value));
    if (!Array.isArray(setting)) {
      return [name, whole(name, /^\d+$/.test(word) ? +word : value, setting.low, setting.high)];
    }
    const meant = typeof setting[0] === "boolean" ? (entry(SWITCHES, word) ?? word) : word;
    const found = setting.find((each) => String(each) === meant);
    if (found === undefined)
      throw new Error(`${name} cannot be ${quoted(value)}; ${oneOf(setting)}`);
    return [name, found];
  });
  return Object.fromEntries(pairs);
}

function asWord(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
}

export function sidesOf(settings: Settings): number[][] {
  return settings.partnership
    ? [
        [0, 2],
        [1, 3],
      ]
    : [[0], [1], [2], [3]];
}

/** A total a seat, the asker's first. In a partnership the two sides' totals will do. */
export function readTotals(given: unknown, settings: Settings): number[] | null {
  if (given == null) return null;
  const sides = sidesOf(settings);
  const numbers = typeof given === "string" ? given.split(",").map(asNumber) : given;
  if (!Array.isArray(numbers) || ![SEATS, sides.length].includes(numbers.length)) {
    throw new Error(
      `totals are four whole numbers, yours first, such as 940,610,880,450; not ${quoted(given)}`,
    );
  }
  const totals = [...numbers, 0, 0]
    .slice(0, SEATS)
    .map((total) => whole("a total", total, -MOST_TOTAL, MOST_TOTAL));
  if (sides.some((side) => sum(side.map((seat) => totals[seat])) >= settings.target)) {
    throw new Error(
      `these totals have reached the target of ${settings.target}: the match is over`,
    );
  }
  return totals;
}

function asNumber(text: string): number | string {
  return /^\s*-?\d+\s*$/.test(text) ? Number(text) : text;
}
