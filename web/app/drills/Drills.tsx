// The Drills tab: split a hand whose natural split goes wrong, and be graded against the best.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Settings } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import type { Groups } from "../../shared/cards.ts";
import { Button, Problem, Title } from "../../shared/controls.tsx";
import { catalogue } from "../../shared/language.ts";
import { FaceDown } from "../../shared/Split.tsx";
import { Arranging, Captioned, isFault, Verdict } from "../Arranging.tsx";
import { LinkRow, OtherRules } from "../parts.tsx";
import { isSameDeal } from "../preferences.ts";
import { nextProblem, situationOf } from "./dealing.ts";
import { type Drill, merged, progress, roundedLoss } from "./progress.ts";
import { Record } from "./Record.tsx";
import "./drills.css";

const say = catalogue({
  new: ["Find the best split", "সেরা সাজটি খুঁজুন"],
  again: ["You missed this one before", "এটি আগে ভুল হয়েছিল"],
  about: [
    "The quick split makes the strongest group first, then the next. On this hand that loses points.",
    "সহজ সাজে আগে সবচেয়ে জোরালো গ্রুপ হয়, তারপর পরেরটি। এই হাতে তাতে পয়েন্ট হারায়।",
  ],
  dealing: ["Dealing…", "তাস বাঁটা হচ্ছে…"],
  none: ["No hand for a drill turned up under these rules.", "এই নিয়মে অনুশীলনের হাত পাওয়া গেল না।"],
  retry: ["Try again", "আবার চেষ্টা করুন"],
  skip: ["Skip", "বাদ দিন"],
  check: ["Check my split", "আমার সাজ যাচাই করুন"],
  graded: ["Your answer", "আপনার উত্তর"],
  working: ["Working it out…", "হিসাব চলছে…"],
  natural: ["The natural split", "সহজ সাজ"],
  next: ["Next hand", "পরের হাত"],
  thumb: ["Learn the rule of thumb", "মোটা হিসাব শিখুন"],
});

/** Changes the drill in hand, unless another tab has moved on to the next. */
function changeDrill({ cards }: Drill, fields: Partial<Drill>): void {
  progress.change(({ drill }) =>
    `${drill?.cards}` === `${cards}` && drill ? { drill: { ...drill, ...fields } } : {},
  );
}

export function Drills({ rules }: { rules: Settings }) {
  const { drill } = progress.value;
  const table = useReply("table", drill && { rules: drill.table.rules });
  const own = table.answer?.settings;
  const [isSkipped, setSkipped] = useState(false);
  const next = () => {
    setSkipped(!drill?.answer);
    progress.set({ drill: null });
    window.scrollTo(0, 0);
  };
  // A hand of other rules gives way to a new one, unless the player has begun on it.
  const isOfOtherRules = own && !isSameDeal(own, rules);
  const isSpare = table.error || (isOfOtherRules && !drill?.drafts.length);
  useLayoutEffect(() => {
    if (isSpare) progress.set({ drill: null });
  }, [isSpare]);

  return (
    <div class="columns">
      <div class="stack">
        {isOfOtherRules && <OtherRules rules={own} />}
        {!drill && <Dealing rules={rules} mayRepeat={!isSkipped} />}
        {drill && own && !drill.answer && (
          <>
            <Arranging
              title={say(drill.source === "new" ? "new" : "again")}
              cards={drill.cards}
              rules={own}
              drafts={drill.drafts}
              onChange={(drafts) => changeDrill(drill, { drafts })}
              action={say("check")}
              onAction={(answer) => changeDrill(drill, { answer })}
              tool={
                <Button icon="shuffle" onClick={next}>
                  {say("skip")}
                </Button>
              }
            />
            {drill.source === "new" && <p class="muted">{say("about")}</p>}
          </>
        )}
        {drill?.answer && own && (
          <Graded drill={drill} answer={drill.answer} rules={own} onNext={next} />
        )}
      </div>
      <div class="stack">
        <Record rules={rules} />
        <LinkRow to={{ view: "thumb" }} title={say("thumb")} />
      </div>
    </div>
  );
}

function Dealing({ rules, mayRepeat }: { rules: Settings; mayRepeat: boolean }) {
  const [failure, setFailure] = useState("");
  useEffect(() => {
    if (failure) return;
    let isWanted = true;
    const deal = async () => {
      const problem = await nextProblem(rules, mayRepeat, () => isWanted);
      if (!isWanted) return;
      if (!problem) return setFailure(say("none"));
      const dealt = { ...problem, drafts: [], answer: null, isCounted: false };
      progress.change(({ drill }) => ({ drill: drill ?? dealt }));
    };
    deal().catch((error) => setFailure(error.message));
    return () => {
      isWanted = false;
    };
  }, [failure, JSON.stringify(rules)]);
  return failure ? (
    <>
      <Problem>{failure}</Problem>
      <Button onClick={() => setFailure("")}>{say("retry")}</Button>
    </>
  ) : (
    <section class="felt" aria-busy="true">
      <header>
        <h2>{say("dealing")}</h2>
      </header>
      <FaceDown handSize={rules.cards} />
    </section>
  );
}

interface GradedProps {
  drill: Drill;
  answer: Groups;
  rules: Settings;
  onNext: () => void;
}

function Graded({ drill, answer, rules, onNext }: GradedProps) {
  const situation = situationOf(drill, rules);
  const { answer: advice, error } = useReply("score", { partition: answer, ...situation });
  const grade = useReply("grade", advice ?? null).answer;
  // A right answer is explained against the natural split, which is what the drill is about.
  const isRight = grade && !isFault(grade);
  const against = useReply("best", isRight ? { hand: drill.cards, ...situation } : null).answer
    ?.why;

  useLayoutEffect(() => {
    if (!advice || !grade) return;
    const { table, cards, source } = drill;
    const loss = roundedLoss(advice.partitions[0].behind);
    const result = {
      time: new Date().toISOString(),
      table,
      cards,
      source,
      loss,
      missed: isFault(grade),
    };
    progress.change(({ drill: latest, results }) =>
      latest?.answer && !latest.isCounted && `${latest.cards}` === `${cards}`
        ? { drill: { ...latest, isCounted: true }, results: merged(results, [result]) }
        : {},
    );
  }, [grade]);

  return (
    <>
      <section
        class="panel stack"
        aria-live="polite"
        aria-busy={!error && (!grade || (isRight && !against))}
      >
        <Title>{say("graded")}</Title>
        <Problem>{error}</Problem>
        {advice && grade ? (
          <Verdict
            grade={grade}
            advice={advice}
            reason={isRight ? against?.text : advice.why.text}
          />
        ) : (
          !error && <p class="muted">{say("working")}</p>
        )}
        {against && against.kind !== "same" && (
          <Captioned caption={say("natural")} groups={against.other.groups} />
        )}
      </section>
      <Button look="main" isOff={!grade && !error} onClick={onNext}>
        {say("next")}
      </Button>
    </>
  );
}
