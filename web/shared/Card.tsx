// How cards are drawn. The suits are shapes, because phones show their characters as emoji.
import type { ButtonHTMLAttributes } from "preact";
import { type Group, type Groups, rankText } from "./cards.ts";
import { named } from "./language.ts";

const SHAPES: Record<string, string> = {
  S: "M12 1C9 6 2 9 2 14a5 5 0 0 0 9 3c0 3-1 5-3 6h8c-2-1-3-3-3-6a5 5 0 0 0 9-3c0-5-7-8-10-13z",
  H: "M12 22C9 17 1 13 1 7.5a5.6 5.6 0 0 1 11-1.3a5.6 5.6 0 0 1 11 1.3C23 13 15 17 12 22z",
  D: "M12 1q4 6 9 11q-5 5-9 11q-4-6-9-11q5-5 9-11z",
  C: "M8.5 9.5a5 5 0 1 1 7 0a5 5 0 1 1-2.5 7.5c0 3 1 5 3 6H8c2-1 3-3 3-6a5 5 0 1 1-2.5-7.5z",
};

export const cardName = (card: string): string =>
  named("card", { rank: named(`rank.${card[0]}`), suit: named(`suit.${card[1]}`) });

function Face({ card }: { card: string }) {
  return (
    <span class={`face suit-${card[1]}`}>
      <span class="rank">{rankText(card)}</span>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={SHAPES[card[1]]} />
      </svg>
    </span>
  );
}

export function CardButton({ card, ...attributes }: { card: string } & ButtonHTMLAttributes) {
  return (
    <button type="button" class="card" aria-label={cardName(card)} data-card={card} {...attributes}>
      <Face key={card} card={card} />
    </button>
  );
}

/** A group that is only looked at. */
export function Cards({ cards }: { cards: Group }) {
  return (
    <span class="cards" role="img" aria-label={cards.map(cardName).join(", ")}>
      {cards.map((card) => (
        <span key={card} class="card" data-card={card}>
          <Face card={card} />
        </span>
      ))}
    </span>
  );
}

export function Backs({ count }: { count: number }) {
  return (
    <span class="cards">
      {Array.from({ length: count }, (_, at) => (
        <span key={at} class="card">
          <span class="face back" />
        </span>
      ))}
    </span>
  );
}

/** A whole split in one line of small cards. */
export function SmallSplit({ groups }: { groups: Groups }) {
  return (
    <span class="small-split">
      {groups.map((group) => (
        <Cards key={`${group}`} cards={group} />
      ))}
    </span>
  );
}
