// Checks of a request's fields. Kernels check no bounds, so nothing reaches them unchecked.
import { quoted } from "./words.ts";

export const SEATS = 4;

/** Refuse what is not an object with the first of these fields, and with no others. */
export function checkFields(request: unknown, names: readonly string[]): void {
  if (typeof request !== "object" || request === null || Array.isArray(request)) {
    throw new Error(`the request must be an object with ${names[0]}, not ${quoted(request)}`);
  }
  const unknown = Object.keys(request).find((name) => name !== "language" && !names.includes(name));
  if (unknown !== undefined) {
    throw new Error(`the request has no field ${quoted(unknown)}; ${oneOf(names)}`);
  }
}

export function oneOf(names: Iterable<unknown>): string {
  return `expected one of ${[...names].join(", ")}`;
}

export function whole(name: string, value: unknown, low: number, high: number): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < low || value > high) {
    const range = `${low.toLocaleString("en")} to ${high.toLocaleString("en")}`;
    throw new Error(`${name} must be a whole number from ${range}, not ${quoted(value)}`);
  }
  return value;
}

/** A copy of a list, with any gaps as undefined. */
export function list(name: string, value: unknown, most: number): unknown[] {
  if (!Array.isArray(value) || value.length > most) {
    throw new Error(`${name} must be a list of at most ${most}, not ${quoted(value)}`);
  }
  return Array.from(value);
}

const MOST_CHARACTERS = 300;

export function shortText(name: string, value: unknown): string {
  if (typeof value !== "string" || value.length > MOST_CHARACTERS) {
    throw new Error(
      `${name} must be text of at most ${MOST_CHARACTERS} characters, not ${quoted(value)}`,
    );
  }
  return value.trim();
}

/** A table's own entry. A user's name such as `constructor` must not find Object's. */
export function entry<Value>(table: Record<string, Value>, name: string): Value | undefined {
  return Object.keys(table).includes(name) ? table[name] : undefined;
}

export function readSeed(seed: unknown): number {
  return whole("seed", seed ?? 0, 0, Number.MAX_SAFE_INTEGER);
}

export function readPlace(seat: unknown): number | null {
  return seat == null ? null : whole("seat", seat, 1, SEATS);
}

/** A number as a seat or a turn, counted round the table. */
export function around(number: number): number {
  return ((number % SEATS) + SEATS) % SEATS;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
