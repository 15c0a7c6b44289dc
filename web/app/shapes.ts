// Checks that what was stored has the shape that the screens rely on.
import { sorted } from "../shared/cards.ts";

export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === "string";
export const isNumber: Check = Number.isFinite;
export const isFlag: Check = (value) => typeof value === "boolean";
export const isTime: Check = (value) => isText(value) && !Number.isNaN(Date.parse(`${value}`));
export const isCards: Check = (value) =>
  Array.isArray(value) && sorted(value).length === value.length;

export const oneOf =
  (...values: unknown[]): Check =>
  (value) =>
    values.includes(value);

export const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);

export const listOf =
  (check: Check, length?: number): Check =>
  (value) =>
    Array.isArray(value) && value.every(check) && value.length === (length ?? value.length);

export const objectOf =
  (checks: Record<string, Check>): Check =>
  (value) =>
    value instanceof Object &&
    Object.entries(checks).every(([key, check]) => check((value as Record<string, unknown>)[key]));

export const isGroups = listOf(isCards);
export const isRules = objectOf({
  order: oneOf("free", "descending"),
  cards: oneOf(10, 13),
  target: isNumber,
});
