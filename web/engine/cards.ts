// Cards as numbers from 0 (the ace of spades) to 51, and the notations that players write.
import { entry } from "./checks.ts";
import type { RuleBook } from "./data.ts";
import { quoted, type Words } from "./words.ts";

const RANKS = "AKQJT98765432";
const SUITS = "SHDC";
const MOST_CHARACTERS = 2000;
const MOST_ITEMS = 200;
const DIVIDERS = /[\s,;:.=|/'"`()[\]{}·•।、_–—-]+/;
const CARD = `[${RANKS}][${SUITS}]|[${SUITS}][${RANKS}]`;
// A capital starts a word, as in `KingOfSpades`.
const WORD = /[A-Z][a-z]+|[a-z]{2,}|[A-Z]{2,}|[\u0980-\u09e3]+/g;
const OF = /ের$/; // the ending of a Bengali suit that stands before its rank

export function cardName(card: number): string {
  return RANKS[card >> 2] + SUITS[card & 3];
}

export function cardsText(cards: readonly number[]): string {
  return cards.map(cardName).join(" ");
}

export function sorted(cards: readonly number[]): number[] {
  return [...cards].sort((one, other) => one - other);
}

export function repeatedIn(cards: readonly number[]): number | undefined {
  return cards.find((card, at) => cards.indexOf(card) < at);
}

const BY_NAME = new Map<string, number>();
for (let card = 0; card < 52; card++) {
  const [rank, suit] = cardName(card);
  BY_NAME.set(rank + suit, card).set(suit + rank, card);
}

export class Notation {
  constructor(
    private readonly book: RuleBook,
    private readonly words: Words,
  ) {}

  /** Any number of different cards, in the order given. */
  cards(given: unknown): number[] {
    return this.different(this.read(this.asText(given)));
  }

  /** The cards of each group, from a list or from text with bars. */
  groups(given: unknown): number[][] {
    const isList = Array.isArray(given) && given.length <= MOST_ITEMS;
    const parts = isList ? Array.from(given) : groupTexts(this.asText(given));
    return parts.map((part) => this.cards(part)).filter((cards) => isList || cards.length);
  }

  different(cards: number[]): number[] {
    const card = repeatedIn(cards);
    if (card !== undefined) throw this.words.refusal("repeated", { card: cardName(card) });
    return cards;
  }

  private asText(given: unknown): string {
    const items = Array.isArray(given) && given.length <= MOST_ITEMS ? Array.from(given) : [given];
    for (const item of items) {
      if (typeof item !== "string") throw this.words.refusal("not-text", { card: quoted(item) });
    }
    const text = items.join(" ");
    if (text.length > MOST_CHARACTERS) {
      throw this.words.refusal("too-long", { count: text.length, limit: MOST_CHARACTERS });
    }
    return text;
  }

  private read(given: string): number[] {
    const usual = given.split(" ").map((word) => BY_NAME.get(word));
    if (usual.every((card) => card !== undefined)) return usual;
    const text = this.respelt(given);
    const typed = text.split(DIVIDERS).filter(Boolean);
    if (typed.length > 4 && typed.every((word) => /^\d\d?$/.test(word))) {
      throw this.words.refusal("bare-numbers", { text: quoted(given.trim()) });
    }
    const letters = typed.map((word) => this.toLetters(word));
    const unknown = letters.findIndex((word) => !RegExp(`^[${RANKS}${SUITS}]+$`).test(word));
    if (unknown >= 0) throw this.unknownCard(typed[unknown]);
    if (letters.length && !RegExp(`[${SUITS}]`).test(letters.join(""))) return this.byDots(text);
    const odd = firstUnpaired(letters);
    if (odd < 0) return named(letters.join("").match(RegExp(CARD, "g")) ?? []);
    const bySuit = suitBySuit(letters);
    if (!bySuit) throw this.unknownCard(typed[odd]);
    return bySuit;
  }

  /** Text with plain digits, and with each word for a rank or a suit as its letter. */
  private respelt(text: string): string {
    return text
      .normalize("NFKC")
      .replace(/\p{Cf}|\p{Variation_Selector}/gu, "")
      .replace(/[০-৯]/g, (digit) => String("০১২৩৪৫৬৭৮৯".indexOf(digit)))
      .replace(WORD, (word) => {
        const letter = entry(this.book.spellings, word.toLowerCase().replace(OF, ""));
        return letter === undefined ? word : `${letter} `;
      })
      .replace(/\b0(?=[SHDC]\b)/gi, "10");
  }

  private toLetters(word: string): string {
    const letters = Array.from(word, (symbol) => this.book.symbols[symbol] ?? symbol);
    return letters.join("").replaceAll("10", "T");
  }

  /** A hand as bridge players write it: `AKQJT.A87.A53.82`. */
  private byDots(text: string): number[] {
    const holdings = text.split(".").map((each) => each.split(DIVIDERS));
    if (holdings.length !== SUITS.length) {
      throw this.words.refusal("no-suits", { text: quoted(text.trim()) });
    }
    return holdings.flatMap((words, suit) => {
      const ranks = words.map((word) => this.toLetters(word)).join("");
      return named(Array.from(ranks, (rank) => rank + SUITS[suit]));
    });
  }

  private unknownCard(word: string): Error {
    const key = /[?\ufffd]/.test(word) ? "lost-suit" : "unknown-card";
    return this.words.refusal(key, { card: quoted(word) });
  }
}

/** With no bars, another divider will do if it gives several pieces of three or four words. */
function groupTexts(text: string): string[] {
  const wordsIn = (piece: string) => piece.split(DIVIDERS).filter(Boolean).length;
  const dividers = /[|/]/.test(text) ? [] : [/[\])}]/, /\n/, /\t/, /;/, /,/];
  for (const divider of dividers) {
    const pieces = text.split(divider).filter(wordsIn);
    if (pieces.length > 1 && pieces.every((piece) => [3, 4].includes(wordsIn(piece))))
      return pieces;
  }
  return text.split(/[|/]/);
}

function named(names: readonly string[]): number[] {
  return names.map((name) => BY_NAME.get(name) as number);
}

/** The first word in which ranks and suits do not pair off, or -1. */
function firstUnpaired(words: string[]): number {
  for (let at = 0; at < words.length; at++) {
    if (RegExp(`^(${CARD})+$`).test(words[at])) continue;
    if (!BY_NAME.has(words[at] + words[at + 1])) return at;
    at++; // It was spaced out, as in `A ♠`.
  }
  return -1;
}

/** `♠AKQ ♥87` or `AKQ♠ 87♥`, unless it may as well be single cards with a suit left out. */
function suitBySuit(words: string[]): number[] | null {
  const symbols = words.join("");
  const [suit, ranks] = [`[${SUITS}]`, `[${RANKS}]*`];
  const pattern = SUITS.includes(symbols[0]) ? suit + ranks : ranks + suit;
  const holdings: string[] = symbols.match(RegExp(pattern, "g")) ?? [];
  const suits = holdings.map((holding) => holding.replace(RegExp(ranks, "g"), ""));
  if (holdings.join("") !== symbols || new Set(suits).size < suits.length) return null;
  const names = holdings.flatMap((holding, at) => {
    return Array.from(holding.replace(suits[at], ""), (rank) => rank + suits[at]);
  });
  const hasWholeCard = words.some((word) => BY_NAME.has(word));
  const hasBareRank = words.some((word) => word.length === 1 && RANKS.includes(word));
  return names.length <= 4 && hasWholeCard && hasBareRank ? null : named(names);
}
