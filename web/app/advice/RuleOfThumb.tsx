// The rule of thumb, laid out to be learnt: its scores, and a hand worked both ways.
import type { Settings } from "../../engine/types.ts";
import { Cards } from "../../shared/Card.tsx";
import { Title } from "../../shared/controls.tsx";
import { catalogue, figure } from "../../shared/language.ts";
import { LinkRow } from "../parts.tsx";
import examples from "./thumb-examples.json";
import "./thumb.css";

const say = catalogue({
  title: ["The rule of thumb", "মোটা হিসাব"],
  idea: [
    "Give each group a score, and choose the split with the highest total. Count J as 11, Q as 12, K as 13 and A as 14.",
    "প্রতিটি গ্রুপকে নম্বর দিন, আর যে সাজে মোট নম্বর সবচেয়ে বেশি সেটাই নিন। J-কে ১১, Q-কে ১২, K-কে ১৩ আর A-কে ১৪ ধরুন।",
  ],
  rest: [
    "Anything else scores nothing. Between equal totals, take the stronger groups.",
    "বাকি সব শূন্য। মোট সমান হলে জোরালো গ্রুপের সাজটি নিন।",
  ],
  first: ["First group", "প্রথম গ্রুপ"],
  second: ["Second group", "দ্বিতীয় গ্রুপ"],
  third: ["Third group", "তৃতীয় গ্রুপ"],
  big: ["Group of four", "চার তাসের গ্রুপ"],
  any: ["Any group", "যেকোনো গ্রুপ"],
  quad: ["Quad", "কোয়াড"],
  troy: ["Troy", "ট্রয়"],
  colourRun: ["Colour run", "কালার রান"],
  troyOrColourRun: ["Troy or colour run", "ট্রয় বা কালার রান"],
  run: ["Run", "রান"],
  runOrBetter: ["Run or better", "রান বা তার বড়"],
  colour: ["Colour", "কালার"],
  fixed: ["{amount}", "{amount}"],
  plus: ["top card + {amount}", "বড় তাস + {amount}"],
  minus: ["top card − {amount}, at least {least}", "বড় তাস − {amount}, কমপক্ষে {least}"],
  descending: [
    "A-2-3 counts as king-high, and the group of four must still be your weakest.",
    "A-2-3-এর বড় তাস K ধরুন। চার তাসের গ্রুপ তবুও সবচেয়ে দুর্বল হতে হবে।",
  ],
  free: [
    "Lead your group of four if you still have it, and else your weakest. Follow with your weakest group that takes the trick, and else your weakest.",
    "নিজে শুরু করলে চার তাসের গ্রুপ ফেলুন, সেটি না থাকলে সবচেয়ে দুর্বলটি। অন্যের চালে, পিঠ নিতে পারে এমন সবচেয়ে ছোট গ্রুপ ফেলুন; না পারলে সবচেয়ে দুর্বলটি।",
  ],
  "descending.cost": [
    "At a traditional table of strong players, this gives up only about 1 point a deal.",
    "পাকা খেলোয়াড়দের প্রচলিত টেবিলে এতে প্রতি দানে মাত্র ১ পয়েন্টের মতো কম আসে।",
  ],
  "free.cost": [
    "Among strong players who lay in any order, this gives up about 7 points a deal.",
    "যেকোনো ক্রমে খেলা পাকা খেলোয়াড়দের টেবিলে এতে প্রতি দানে ৭ পয়েন্টের মতো কম আসে।",
  ],
  example: ["One hand, two splits", "একই হাত, দুই সাজ"],
  natural: ["Strongest group first", "জোরালো গ্রুপ আগে"],
  better: ["By the rule", "মোটা হিসাবে"],
  total: ["total {total}", "মোট {total}"],
  practise: ["Try it in the drills", "অনুশীলনে পরখ করুন"],
});

type Phrase = Parameters<typeof say>[0];
type Score = [kind: Phrase, form: "fixed" | "plus" | "minus", amount: number, least?: number];

const SCORES: Record<Settings["order"], [Phrase, ...Score[]][]> = {
  descending: [
    ["first", ["troy", "minus", 5, 2]],
    ["second", ["troy", "fixed", 7], ["colourRun", "fixed", 5], ["run", "minus", 10, 0]],
    ["third", ["troyOrColourRun", "fixed", 8], ["run", "minus", 5, 1]],
    ["big", ["runOrBetter", "fixed", 10], ["colour", "minus", 8, 1]],
  ],
  free: [
    [
      "any",
      ["quad", "fixed", 25],
      ["troy", "plus", 10],
      ["colourRun", "plus", 3],
      ["run", "minus", 5, 1],
    ],
  ],
};

export function RuleOfThumb({ rules: { order } }: { rules: Settings }) {
  return (
    <div class="stack thumb">
      <Title>{say("title")}</Title>
      <p>{say("idea")}</p>
      <section class="panel stack">
        {SCORES[order].map(([group, ...scores]) => (
          <div key={group}>
            <h3>{say(group)}</h3>
            <dl>
              {scores.map(([kind, form, amount, least = 0]) => (
                <div key={kind}>
                  <dt>{say(kind)}</dt>
                  <dd>{say(form, { amount, least })}</dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
        <p>{say("rest")}</p>
        <p>{say(order)}</p>
      </section>
      <h3>{say("example")}</h3>
      {(["natural", "better"] as const).map((which) => (
        <Worked key={which} title={say(which)} {...examples[order][which]} />
      ))}
      <p class="muted">{say(`${order}.cost`)}</p>
      <LinkRow to={{ view: "drills" }} title={say("practise")} />
    </div>
  );
}

function Worked({ title, split, scores }: { title: string; split: string; scores: number[] }) {
  return (
    <section class="felt">
      <header>
        <b>{title}</b>
        <span class="badge">
          {say("total", { total: scores.reduce((sum, each) => sum + each) })}
        </span>
      </header>
      <div class="small-split">
        {split.split(" | ").map((group, at) => (
          <div key={group} style={{ flex: group.split(" ").length }}>
            <Cards cards={group.split(" ")} />
            <b>{figure(scores[at])}</b>
          </div>
        ))}
      </div>
    </section>
  );
}
