// A hand in the address, as in `#hand=ASAHAD…&split=ASAHAD-…`.
import { isSplitOf, sorted } from "../../shared/cards.ts";
import type { Held } from "../../shared/Picker.tsx";
import type { Fields } from "../address.ts";

const cardsIn = (text = ""): string[] => text.toUpperCase().match(/..?/g) ?? [];

export const fieldsOf = ({ cards, groups, isPicking }: Held): Fields => ({
  hand: cards.join(""),
  split: groups?.map((group) => group.join("")).join("-"),
  picking: isPicking ? "1" : undefined,
});

export function readLink(fields: Fields) {
  const given = cardsIn(fields.hand);
  const cards = sorted(given);
  const groups = fields.split?.split("-").map(cardsIn) ?? [];
  // Under ten-card rules, a split may leave out the hand's lowest cards.
  const isSplit = isSplitOf(groups, cards.slice(0, groups.flat().length));
  const seat = [1, 2, 3, 4].find((place) => `${place}` === fields.seat) ?? null;
  const variants = fields.variants?.split("_") ?? [];
  return {
    held: { cards, groups: isSplit ? groups : null, isPicking: Boolean(fields.picking) },
    seat,
    rules: fields.rules === undefined ? null : [fields.rules, ...variants].join(","),
    isDamaged:
      cards.length !== given.length ||
      Boolean((fields.split && !isSplit) || (fields.seat && !seat)),
  };
}
