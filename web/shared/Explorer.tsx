// The hand explorer: give a hand, see its best split, and move cards to see what yours loses.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Advice } from "../engine/types.ts";
import { type Situation, useReply } from "./asking.ts";
import { SmallSplit } from "./Card.tsx";
import { deckFor, type Groups, isSameSplit, isSplitOf } from "./cards.ts";
import { Button, Fold, Problem, Title } from "./controls.tsx";
import { lossText, plainReason, worthText } from "./figures.ts";
import { catalogue, language } from "./language.ts";
import { type Held, Picker } from "./Picker.tsx";
import { FaceDown, Split } from "./Split.tsx";

const say = catalogue({
  best: ["The best split", "সেরা সাজ"],
  yours: ["Your split", "আপনার সাজ"],
  working: ["Working it out…", "হিসাব চলছে…"],
  why: ["Why", "কেন"],
  isBest: ["This is the best split", "এটাই সেরা সাজ"],
  showBest: ["Show the best split", "সেরা সাজ দেখান"],
  change: ["Change cards", "তাস বদলান"],
  another: ["New hand", "নতুন হাত"],
  last: ["Last hand", "আগের হাত"],
  figures: ["Other splits and figures", "অন্য সাজ ও হিসাব"],
  allIndi: [
    "You would score more by declaring All-Indi with this split:",
    "এভাবে সাজিয়ে অল-ইন্ডি ডাকলে বেশি পাবেন:",
  ],
  worth: ["Points are what you take in a deal, on average.", "পয়েন্ট মানে এক দানে আপনি গড়ে যত পাবেন।"],
  worthOfSide: [
    "Points are what you and your partner take in a deal, on average.",
    "পয়েন্ট মানে এক দানে আপনার জুটি গড়ে যত পাবে।",
  ],
  method: [
    "{valid} splits were compared. The figures are from {samples} fresh deals, seed {seed}, and ± is a 95% interval.",
    "{valid}টি সাজ তুলনা করা হয়েছে। হিসাব {samples}টি নতুন দান থেকে, সিড {seed}; ± মানে ৯৫% আস্থার সীমা।",
  ],
  rough: [
    "The bots were not fully trained for these rules, so the advice is a little rougher.",
    "এই নিয়মে বটদের পুরো প্রশিক্ষণ হয়নি, তাই পরামর্শ একটু কাঁচা।",
  ],
});

interface Props {
  held: Held;
  situation: Situation;
  /** `isNew` says that the old hand is gone, so that a way back to it should be kept. */
  onChange: (held: Held, isNew?: boolean) => void;
  typed: string;
  onType: (text: string) => void;
  /** Shown under the reason. */
  children?: ComponentChildren;
}

export function Explorer({ held, situation, onChange, typed, onType, children }: Props) {
  const [replaced, setReplaced] = useState<Held>();
  const size = situation.rules.cards;
  // Cards that the ten-card deck lacks stay held, out of sight, until the hand is changed.
  const cards = deckFor(size).filter((card) => held.cards.includes(card));
  const replace = (hand: Held) => {
    if (held.cards.length) setReplaced(held);
    onChange(hand, true);
  };
  const undo = () => {
    setReplaced(held.cards.length ? held : undefined);
    if (replaced) onChange(replaced, true);
  };

  if (cards.length !== size || held.isPicking) {
    return (
      <Picker
        cards={cards}
        size={size}
        typed={typed}
        onType={onType}
        onPick={(picked) => onChange({ cards: picked, groups: null })}
        onReplace={replace}
        onDone={() => onChange({ ...held, isPicking: false })}
        onUndo={replaced && undo}
      />
    );
  }
  const own = held.groups && isSplitOf(held.groups, cards) ? held.groups : null;
  const setGroups = (groups: Groups | null) => onChange({ ...held, groups });
  const tools = (
    <div class="tools">
      <Button icon="edit" onClick={() => onChange({ ...held, isPicking: true }, true)}>
        {say("change")}
      </Button>
      {replaced && (
        <Button icon="undo" onClick={undo}>
          {say("last")}
        </Button>
      )}
      <Button icon="add" look="main" onClick={() => replace({ cards: [], groups: null })}>
        {say("another")}
      </Button>
    </div>
  );
  return (
    <Advised cards={cards} own={own} situation={situation} setGroups={setGroups} tools={tools}>
      {children}
    </Advised>
  );
}

interface AdvisedProps {
  cards: string[];
  own: Groups | null;
  situation: Situation;
  setGroups: (groups: Groups | null) => void;
  tools: ComponentChildren;
  children: ComponentChildren;
}

function Advised({ cards, own, situation, setGroups, tools, children }: AdvisedProps) {
  const { rules } = situation;
  const layout = useReply("split", own && { partition: own, rules, language }).answer;
  const best = useReply("best", { hand: cards, ...situation, language });
  const top = best.answer?.partitions[0];
  const isBest = !own || (top && isSameSplit(own, top.groups));
  const isJudged = own && top && !isBest && layout && !layout.fault;
  const yours = useReply("score", isJudged ? { partition: own, ...situation, language } : null);
  const advice = isBest ? best.answer : yours.answer;
  const scored = advice?.partitions[0];
  const groups = own ?? top?.groups;
  const error = best.error ?? yours.error;
  const isWaiting = !error && (!top || (!advice && !layout?.fault));

  return (
    <div class="advised" aria-busy={isWaiting}>
      <section class="felt">
        <header>
          <Title>{say(own ? "yours" : "best")}</Title>
          {scored && <span class="badge">{worthText(scored)}</span>}
        </header>
        {groups ? (
          <Split groups={groups} rules={rules} scored={scored} onSwap={setGroups} />
        ) : (
          <FaceDown handSize={cards.length} />
        )}
      </section>
      <div class="stack">
        <Problem>{error}</Problem>
        <div class="panel reason" aria-live="polite" hidden={Boolean(error)}>
          {isWaiting && <p class="muted">{say("working")}</p>}
          {advice && scored && (
            <>
              <h3>{isBest ? say(own ? "isBest" : "why") : lossText(scored)}</h3>
              <p>{plainReason(advice.why.text)}</p>
            </>
          )}
          {top && !isBest && (
            <SplitButton groups={top.groups} onClick={() => setGroups(null)}>
              {say("showBest")}
            </SplitButton>
          )}
          {best.answer && <Remarks advice={best.answer} setGroups={setGroups} />}
        </div>
        {tools}
        <Fold title={say("figures")}>
          {scored && !isBest && (
            <p>
              <b>{say("yours")}:</b> {worthText(scored, true)}. {lossText(scored, true)}.
            </p>
          )}
          {best.answer && <Figures advice={best.answer} setGroups={setGroups} />}
        </Fold>
        {children}
      </div>
    </div>
  );
}

type AboutAdvice = { advice: Advice; setGroups: (groups: Groups | null) => void };

function Remarks({ advice, setGroups }: AboutAdvice) {
  const declaring = advice.all_indi;
  return (
    <>
      {declaring && (
        <>
          <p>{say("allIndi")}</p>
          <SplitButton groups={declaring.groups} onClick={() => setGroups(declaring.groups)}>
            {worthText(declaring)}
          </SplitButton>
        </>
      )}
      {(advice.quick_trained || advice.carried_over) && <p class="muted">{say("rough")}</p>}
    </>
  );
}

function Figures({ advice, setGroups }: AboutAdvice) {
  const { partitions, valid, samples, seed, rules } = advice;
  return (
    <>
      {partitions.map((scored, rank) => (
        <SplitButton
          key={`${scored.groups}`}
          groups={scored.groups}
          onClick={() => setGroups(rank ? scored.groups : null)}
        >
          {rank ? lossText(scored, true) : `${say("best")}: ${worthText(scored, true)}`}
        </SplitButton>
      ))}
      <p>{advice.why.text}</p>
      <p class="muted">
        {say(rules.partnership ? "worthOfSide" : "worth")} {say("method", { valid, samples, seed })}
      </p>
    </>
  );
}

function SplitButton(props: { groups: Groups; onClick: () => void; children: string }) {
  const choose = ({ currentTarget }: MouseEvent) => {
    const felt = (currentTarget as Element).closest(".advised")?.querySelector(".felt");
    felt?.scrollIntoView({ block: "nearest" });
    props.onClick();
  };
  return (
    <button type="button" class="split-button" onClick={choose}>
      <SmallSplit groups={props.groups} />
      <span>{props.children}</span>
    </button>
  );
}
