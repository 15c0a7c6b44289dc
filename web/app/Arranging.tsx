// Splitting a dealt hand and being graded on it, as both a match and a drill do.
import type { ComponentChildren } from "preact";
import type { Advice, Grade, Settings } from "../engine/types.ts";
import { useReply } from "../shared/asking.ts";
import { SmallSplit } from "../shared/Card.tsx";
import { type Groups, inGroups } from "../shared/cards.ts";
import { Button, Title } from "../shared/controls.tsx";
import { lossText, plainReason } from "../shared/figures.ts";
import { catalogue, language } from "../shared/language.ts";
import { Split } from "../shared/Split.tsx";

const say = catalogue({
  undo: ["Undo", "ফেরান"],
  natural: ["Quick split", "সহজ সাজ"],
  yours: ["Your split", "আপনার সাজ"],
  theBest: ["The best split", "সেরা সাজ"],
  best: ["Best", "সেরা"],
  good: ["Good", "ভালো"],
  doubtful: ["Doubtful", "একটু দুর্বল"],
  mistake: ["Mistake", "ভুল"],
  blunder: ["Blunder", "বড় ভুল"],
  noBetter: ["No split does better", "এর চেয়ে ভালো সাজ নেই"],
});

/** The strategy of the natural split: the strongest group first, then the strongest of the rest. */
export const NATURAL = "greedy";
export const GRADES: Grade[] = ["best", "good", "doubtful", "mistake", "blunder"];
const MOST_DRAFTS = 100;

export const isFault = (grade: Grade): boolean => grade !== "best" && grade !== "good";

export const withDraft = (drafts: Groups[], groups: Groups): Groups[] =>
  [...drafts, groups].slice(-MOST_DRAFTS);

interface Props {
  title: string;
  badge?: string;
  cards: string[];
  rules: Settings;
  /** The split after each change that the player made. */
  drafts: Groups[];
  onChange: (drafts: Groups[]) => void;
  action: string;
  onAction: (groups: Groups) => void;
  /** One more button. */
  tool: ComponentChildren;
}

export function Arranging(props: Props) {
  const { cards, rules, drafts, onChange } = props;
  const groups = drafts[drafts.length - 1] ?? inGroups(cards);
  const layout = useReply("split", { partition: groups, rules, language }).answer;
  const natural = useReply("arrange", { hand: cards, rules, strategy: NATURAL }).answer;
  const draft = (next: Groups) => onChange(withDraft(drafts, next));
  // A hand that is untouched cannot be handed in, so a stray tap never grades one.
  const isReady = drafts.length > 0 && layout && !layout.fault;
  return (
    <>
      <section class="felt">
        <header>
          <Title>{props.title}</Title>
          {props.badge && <span class="badge">{props.badge}</span>}
        </header>
        <Split groups={groups} rules={rules} isAsDealt={!drafts.length} onSwap={draft} />
      </section>
      <div class="tools">
        <Button icon="sort" isOff={!natural} onClick={() => natural && draft(natural.groups)}>
          {say("natural")}
        </Button>
        {props.tool}
        <Button
          icon="undo"
          repeats
          isOff={!drafts.length}
          onClick={() => onChange(drafts.slice(0, -1))}
        >
          {say("undo")}
        </Button>
      </div>
      <Button look="main" isOff={!isReady} onClick={() => layout && props.onAction(layout.groups)}>
        {props.action}
      </Button>
    </>
  );
}

export const GradeMark = ({ grade }: { grade: Grade }) => (
  <span class={`grade ${grade}`}>{say(grade)}</span>
);

interface VerdictProps {
  grade: Grade;
  /** The answer of `score` for the player's split. */
  advice: Advice;
  reason?: string;
}

export function Verdict({ grade, advice, reason }: VerdictProps) {
  const [yours, best] = advice.partitions;
  return (
    <>
      <p class="verdict">
        <GradeMark grade={grade} /> <b>{grade === "best" ? say("noBetter") : lossText(yours)}</b>
      </p>
      {reason && <p>{plainReason(reason)}</p>}
      <Compared yours={yours.groups} best={grade === "best" ? undefined : best.groups} />
    </>
  );
}

export function Compared({ yours, best }: { yours: Groups; best?: Groups }) {
  return (
    <>
      <Captioned caption={say("yours")} groups={yours} />
      {best && <Captioned caption={say("theBest")} groups={best} />}
    </>
  );
}

export function Captioned({ caption, groups }: { caption: string; groups: Groups }) {
  return (
    <figure>
      <figcaption>{caption}</figcaption>
      <SmallSplit groups={groups} />
    </figure>
  );
}
