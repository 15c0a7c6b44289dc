// Cards, which are two characters as in "TS", and the hands and groups that they make.

export type Group = string[];
export type Groups = Group[];

export const RANKS = [..."AKQJT98765432"];
export const SUITS = [..."SHDC"];
export const SEATS = [0, 1, 2, 3];
const DECK = RANKS.flatMap((rank) => SUITS.map((suit) => rank + suit));
const SYMBOLS: Record<string, string> = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** The highest first. Repeats are dropped, and so is anything that is not a card. */
export const sorted = (cards: string[]): string[] => DECK.filter((card) => cards.includes(card));

export const deckFor = (handSize: number): string[] => DECK.slice(0, SEATS.length * handSize);

export const rankText = (card: string): string => card[0].replace("T", "10");

/** As in "A♠ 10♥". */
export const cardsText = (cards: string[]): string =>
  cards.map((card) => rankText(card) + SYMBOLS[card[1]]).join(" ");

export const randomBelow = (limit: number): number => Math.floor(Math.random() * limit);

export function dealHands(handSize: number): string[][] {
  const deck = deckFor(handSize);
  const draw = () => deck.splice(randomBelow(deck.length), 1)[0];
  return SEATS.map(() => sorted(Array.from({ length: handSize }, draw)));
}

/** The cards as they come, in threes and then a four. */
export function inGroups(cards: string[]): Groups {
  const small = (cards.length - 4) / 3;
  const threes = Array.from({ length: small }, (_, at) => cards.slice(3 * at, 3 * at + 3));
  return [...threes, cards.slice(-4)];
}

export const isSameGroup = (one: Group, other: Group): boolean =>
  `${sorted(one)}` === `${sorted(other)}`;

export const placeOf = (group: Group, groups: Groups): number =>
  groups.findIndex((each) => isSameGroup(group, each));

export const isSameSplit = (one: Groups, other: Groups): boolean =>
  one.every((group) => placeOf(group, other) >= 0);

/** Whether the groups are threes and one four, and hold just these cards. */
export function isSplitOf(groups: Groups, cards: string[]): boolean {
  const sizes = groups.map((group) => group.length).sort();
  const held = groups.flat();
  return /^333?4$/.test(sizes.join("")) && held.length === cards.length && isSameGroup(held, cards);
}

export function swapped(groups: Groups, one: string, other: string): Groups {
  const moved = (card: string) => ({ [one]: other, [other]: one })[card] ?? card;
  return groups.map((group) => group.map(moved));
}
