// Giving a hand: card by card from the deck, by typing it, or by dealing at random.
import { useContext, useRef, useState } from "preact/hooks";
import { Asking } from "./asking.ts";
import { CardButton } from "./Card.tsx";
import { cardsText, dealHands, deckFor, type Groups, isSplitOf, SUITS, sorted } from "./cards.ts";
import { Button, Icon, Problem, Title } from "./controls.tsx";
import { useArrows } from "./keyboard.ts";
import { catalogue, language } from "./language.ts";

const say = catalogue({
  title: ["Tap your cards", "আপনার তাসগুলোতে চাপুন"],
  count: ["{count} of {size}", "{size}টির মধ্যে {count}টি"],
  deck: ["Deck", "সব তাস"],
  typed: ["Type a hand", "হাতের তাস লিখুন"],
  example: ["Or type: AS KH 10D …", "বা লিখুন: AS KH 10D …"],
  read: ["Read these cards", "লেখা তাস নিন"],
  deal: ["Random", "যেকোনো হাত"],
  clear: ["Clear", "মুছুন"],
  undo: ["Undo", "ফেরান"],
  show: ["Show the best split", "সেরা সাজ দেখান"],
  more: ["Pick {count} more {count|card|cards}", "আরও {count}টি তাস বাছুন"],
  fewer: ["Put {count} {count|card|cards} back", "{count}টি তাস বাদ দিন"],
  tooMany: [
    "That is {count} cards, and a hand has {size}.",
    "এখানে {count}টি তাস, কিন্তু হাতে থাকে {size}টি।",
  ],
  notInDeck: ["The ten-card deck has no {cards}.", "দশ তাসের খেলায় {cards} নেই।"],
});

/** A hand as a person gave it. `groups` is their own split of it, if they made one. */
export interface Held {
  cards: string[];
  groups: Groups | null;
  /** Whether the deck stays open although the hand is whole. */
  isPicking?: boolean;
}

interface Props {
  /** Only cards of the deck in use. */
  cards: string[];
  size: number;
  typed: string;
  onType: (text: string) => void;
  onPick: (cards: string[]) => void;
  /** A whole new hand takes the place of this one. */
  onReplace: (held: Held) => void;
  onDone: () => void;
  onUndo?: () => void;
}

export function Picker({ cards, size, typed, onType, onPick, onReplace, onDone, onUndo }: Props) {
  const asker = useContext(Asking);
  const [refusal, setRefusal] = useState({ about: "", message: "" });
  const about = `${language} ${size} ${typed}`;
  const latest = useRef(about);
  latest.current = about;

  const read = async () => {
    if (!typed.trim()) return;
    const { answer, error } = await asker.reply("read", { text: typed, language });
    if (latest.current !== about) return;
    const message = answer ? misfit(answer.flat(), size) : error;
    if (message || !answer) return setRefusal({ about, message: message ?? "" });
    const cards = sorted(answer.flat());
    onType("");
    onReplace({ cards, groups: isSplitOf(answer, cards) ? answer : null });
  };
  const missing = size - cards.length;
  const next = missing ? say(missing > 0 ? "more" : "fewer", { count: Math.abs(missing) }) : "";

  return (
    <div class="stack picker">
      <section class="felt">
        <header>
          <Title>{say("title")}</Title>
          <span class="badge" role="status">
            {say("count", { count: cards.length, size })}
          </span>
        </header>
        <Deck cards={cards} size={size} onPick={onPick} />
      </section>
      <form
        class="typing"
        onSubmit={(event) => {
          event.preventDefault();
          read();
        }}
      >
        <input
          type="text"
          value={typed}
          onInput={(event) => onType(event.currentTarget.value)}
          aria-label={say("typed")}
          aria-invalid={refusal.about === about}
          placeholder={say("example")}
          maxLength={1000}
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          enterkeyhint="go"
        />
        <button type="submit" class="button plain" aria-label={say("read")}>
          <Icon name="next" />
        </button>
      </form>
      <Problem>{refusal.about === about && refusal.message}</Problem>
      <div class="tools">
        <Button
          icon="shuffle"
          onClick={() => onReplace({ cards: dealHands(size)[0], groups: null })}
        >
          {say("deal")}
        </Button>
        <Button
          icon="clear"
          isOff={!cards.length}
          onClick={() => onReplace({ cards: [], groups: null })}
        >
          {say("clear")}
        </Button>
        <Button icon="undo" isOff={!onUndo} onClick={() => onUndo?.()}>
          {say("undo")}
        </Button>
      </div>
      {typed.trim() ? (
        <Button look="main" onClick={read}>
          {say("show")}
        </Button>
      ) : (
        <Button look="main" isOff={missing !== 0} onClick={onDone}>
          {next || say("show")}
        </Button>
      )}
    </div>
  );
}

/** Why typed cards cannot be a hand, or the start of one. */
function misfit(cards: string[], size: number): string | undefined {
  const strays = cards.filter((card) => !deckFor(size).includes(card));
  if (strays.length) return say("notInDeck", { cards: cardsText(strays) });
  return cards.length > size ? say("tooMany", { count: cards.length, size }) : undefined;
}

function Deck({ cards, size, onPick }: Pick<Props, "cards" | "size" | "onPick">) {
  const suits = SUITS.map((suit) => deckFor(size).filter((card) => card[1] === suit));
  const all = suits.flat();
  const arrows = useArrows(all.length);
  const button = (card: string) => {
    const isHeld = cards.includes(card);
    const isOut = !isHeld && cards.length >= size;
    const picked = isHeld ? cards.filter((each) => each !== card) : sorted([...cards, card]);
    return (
      <CardButton
        key={card}
        card={card}
        aria-pressed={isHeld}
        aria-disabled={isOut}
        {...arrows.stop(all.indexOf(card))}
        onClick={() => isOut || onPick(picked)}
      />
    );
  };
  return (
    <fieldset class="deck" aria-label={say("deck")} onKeyDown={arrows.onKeyDown}>
      {suits.map((suit) => (
        <div key={suit[0]}>{suit.map(button)}</div>
      ))}
    </fieldset>
  );
}
