// The Play tab: choosing the bots, and each stage of a match against them.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Settings } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { Cards } from "../../shared/Card.tsx";
import { isSameSplit } from "../../shared/cards.ts";
import { Button, Problem, Title } from "../../shared/controls.tsx";
import { plainReason } from "../../shared/figures.ts";
import { catalogue, language } from "../../shared/language.ts";
import { Arranging, withDraft } from "../Arranging.tsx";
import { Confirmed, OtherRules, Totals } from "../parts.tsx";
import { isSameRules } from "../preferences.ts";
import { saveFile } from "../sharing.tsx";
import {
  begin,
  changeDeal,
  isFinished,
  LEVELS,
  lastDeal,
  lock,
  type Match,
  playing,
  situationOf,
  standingRequest,
  YOU,
} from "./match.ts";
import { playerNames } from "./players.ts";
import { Results } from "./Results.tsx";
import { recordOf } from "./record.ts";
import { Tricks } from "./Tricks.tsx";
import "./play.css";

const say = catalogue({
  title: ["Play three bots", "তিন বটের সঙ্গে খেলুন"],
  about: [
    "A match to {target}. After each deal you learn how good your split was.",
    "{target} পয়েন্টের ম্যাচ। প্রতি দানের পর জানবেন আপনার সাজ কতটা ভালো ছিল।",
  ],
  level: ["How well do they play?", "বটরা কেমন খেলবে?"],
  easy: ["Easy", "সহজ"],
  "easy.about": ["They make a beginner's mistakes", "নতুন খেলোয়াড়ের মতো ভুল করে"],
  medium: ["Medium", "মাঝারি"],
  "medium.about": ["Sound, but they miss things", "মোটামুটি ভালো, তবে কিছু চোখ এড়ায়"],
  hard: ["Hard", "কঠিন"],
  "hard.about": ["They give almost nothing away", "প্রায় কোনো ছাড় দেয় না"],
  start: ["Deal the cards", "তাস বাঁটুন"],
  arrange: ["Split your hand", "হাত সাজান"],
  deal: ["Deal {number}", "দান {number}"],
  hint: ["Hint", "ইঙ্গিত"],
  thinking: ["Thinking…", "ভাবছি…"],
  hinted: ["This is the best split.", "এটাই সেরা সাজ।"],
  youLead: ["You lead this deal.", "এই দান আপনি শুরু করবেন।"],
  leads: ["{name} leads this deal.", "এই দান শুরু করবে: {name}।"],
  lock: ["Lock my split", "সাজ পাকা করুন"],
  save: ["Save the record", "রেকর্ড রাখুন"],
  quit: ["End this match", "ম্যাচ ছেড়ে দিন"],
  quitQuestion: [
    "The match will be gone, unless you saved its record.",
    "রেকর্ড না রাখলে এই ম্যাচ মুছে যাবে।",
  ],
});

export function Play({ rules }: { rules: Settings }) {
  const { match } = playing.value;
  return match?.deals.length ? (
    <InMatch key={match.time} match={match} rules={rules} />
  ) : (
    <Start rules={rules} />
  );
}

function Start({ rules }: { rules: Settings }) {
  const { level } = playing.value;
  return (
    <div class="stack">
      <section class="felt poster">
        <span aria-hidden="true">
          <Cards cards={["AS", "AH", "AC", "AD"]} />
        </span>
        <Title>{say("title")}</Title>
        <p>{say("about", { target: rules.target })}</p>
      </section>
      <fieldset class="radios levels">
        <legend>{say("level")}</legend>
        <div>
          {LEVELS.map((each) => (
            <label key={each} class="option">
              <input
                type="radio"
                name="level"
                checked={each === level}
                onChange={() => playing.set({ level: each })}
              />
              <span>
                <b>{say(each)}</b>
                <small>{say(`${each}.about`)}</small>
              </span>
            </label>
          ))}
        </div>
      </fieldset>
      <Button look="main" onClick={() => begin(rules, level)}>
        {say("start")}
      </Button>
    </div>
  );
}

function InMatch({ match, rules }: { match: Match; rules: Settings }) {
  const deal = lastDeal(match);
  const { partitions } = deal;
  const { answer: standing, error } = useReply("standing", standingRequest(match));
  const isOver = standing && standing.winner !== null;
  const stage = `${match.deals.length} ${Boolean(partitions)} ${isFinished(deal)}`;
  useLayoutEffect(() => window.scrollTo(0, 0), [stage]);
  const save = async () => saveFile("match", match.time, "json", await recordOf(match));
  return (
    <div class="stack match">
      <Problem>{error}</Problem>
      {standing && (
        <>
          <Totals standing={standing} names={playerNames(match)} target={match.rules.target} />
          {!partitions && <Splitting key={stage} match={match} />}
          {partitions && !isFinished(deal) && <Tricks match={match} partitions={partitions} />}
          {partitions && isFinished(deal) && (
            <Results match={match} partitions={partitions} standing={standing} />
          )}
        </>
      )}
      {!isOver && !isSameRules(match.rules, rules) && <OtherRules rules={match.rules} />}
      <div class="tools after">
        <Button look="quiet" icon="save" onClick={save}>
          {say("save")}
        </Button>
        {!isOver && (
          <Confirmed
            label={say("quit")}
            question={say("quitQuestion")}
            onConfirm={() => playing.set({ match: null })}
          />
        )}
      </div>
    </div>
  );
}

function Splitting({ match }: { match: Match }) {
  const deal = lastDeal(match);
  const { hands, drafts, leader } = deal;
  const [isWanted, setWanted] = useState(false);
  const request = { hand: hands[YOU], ...situationOf(match, deal), language };
  const { answer: hint, error } = useReply("best", isWanted || deal.hinted ? request : null);
  useLayoutEffect(() => {
    if (!isWanted || !hint) return;
    setWanted(false);
    changeDeal(match, { drafts: withDraft(drafts, hint.partitions[0].groups), hinted: true });
  }, [isWanted, hint]);
  const isShown =
    hint && drafts.length && isSameSplit(drafts[drafts.length - 1], hint.partitions[0].groups);
  return (
    <>
      <Arranging
        title={say("arrange")}
        badge={say("deal", { number: match.deals.length })}
        cards={hands[YOU]}
        rules={match.rules}
        drafts={drafts}
        onChange={(changed) => changeDeal(match, { drafts: changed })}
        action={say("lock")}
        onAction={(groups) => lock(match, groups)}
        tool={
          <Button icon="advice" onClick={() => setWanted(true)}>
            {say(isWanted && !error ? "thinking" : "hint")}
          </Button>
        }
      />
      <Problem>{error}</Problem>
      <p class={isShown ? "panel" : "muted"} role="status">
        {isShown
          ? `${say("hinted")} ${plainReason(hint.why.text)}`
          : say(leader === YOU ? "youLead" : "leads", { name: playerNames(match)[leader] })}
      </p>
    </>
  );
}
