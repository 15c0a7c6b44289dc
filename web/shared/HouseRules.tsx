// Every setting of the rules, described by what it does.
import { useState } from "preact/hooks";
import type { Settings } from "../engine/types.ts";
import { Radios, Switch } from "./controls.tsx";
import { catalogue, figure, wholeNumber } from "./language.ts";

const PHRASES = {
  points: ["Points", "পয়েন্ট"],
  players: ["Players and cards", "খেলোয়াড় ও তাস"],
  groups: ["Which group wins", "কোন গ্রুপ জেতে"],
  match: ["The match", "ম্যাচ"],
  range: ["Give a number from {low} to {high}.", "{low} থেকে {high}-এর মধ্যে একটি সংখ্যা দিন।"],

  target: ["Points that win the match", "কত পয়েন্টে ম্যাচ জেতা যায়"],
  bonus_ace_troy: ["Bonus for a trick won with three aces", "তিন টেক্কায় পিঠ নিলে বোনাস"],
  bonus_face_troy: [
    "Bonus for a trick won with three kings, queens or jacks",
    "তিন সাহেব, বিবি বা গোলামে পিঠ নিলে বোনাস",
  ],
  bonus_top_colour_run: [
    "Bonus for a trick won with A-K-Q of one suit",
    "এক রঙের A-K-Q দিয়ে পিঠ নিলে বোনাস",
  ],
  bust_penalty: ["Penalty for taking no trick in a deal", "এক দানে কোনো পিঠ না পেলে জরিমানা"],
  partnership: [
    "Players who sit opposite are partners, and add up their points",
    "মুখোমুখি দুজন জুটি, তাদের পয়েন্ট যোগ হয়",
  ],
  all_indi: [
    "A player whose groups are all indi may declare it, and score −30 for the deal",
    "সব গ্রুপ ইন্ডি হলে তা ডাকা যায়, তখন সেই দানে −৩০",
  ],
  big_weakest: ["The four cards must be your weakest group", "চার তাসের গ্রুপ সবচেয়ে দুর্বল হতে হবে"],

  cards: ["Cards in a hand", "হাতে কয়টি তাস"],
  "cards=13": ["13", "১৩টি"],
  "cards=10": ["10, with no 2s, 3s or 4s", "১০টি; দুই, তিন ও চার বাদ"],
  order: ["Groups are laid", "গ্রুপ ফেলা হয়"],
  "order=descending": ["Strongest first", "বড় থেকে ছোট"],
  "order=free": ["In any order", "যেকোনো ক্রমে"],
  big_group: ["The group of four counts as", "চার তাসের গ্রুপে গোনা হয়"],
  "big_group=best-three": ["Its best three cards", "সেরা তিনটি তাস"],
  "big_group=best-three-kicker": [
    "Its best three, and the fourth breaks a tie",
    "সেরা তিনটি; সমান হলে চতুর্থটি",
  ],
  "big_group=extended": ["All four: a run needs four in a row", "চারটিই: রানে পরপর চারটি লাগে"],
  big_pair: ["One pair in the group of four", "চার তাসের গ্রুপে একটি পেয়ার"],
  "big_pair=low-indi": ["Loses to any indi", "যেকোনো ইন্ডির কাছে হারে"],
  "big_pair=pair": ["Beats any indi", "যেকোনো ইন্ডিকে হারায়"],
  ace_low_run: ["A-2-3 is", "A-2-3 হলো"],
  "ace_low_run=second": ["The run just below A-K-Q", "A-K-Q-এর ঠিক পরের রান"],
  "ace_low_run=highest": ["The highest run", "সবচেয়ে বড় রান"],
  "ace_low_run=lowest": ["The lowest run", "সবচেয়ে ছোট রান"],
  "ace_low_run=no": ["Not a run", "রান নয়"],
  ties: ["Of two equal groups, the winner is", "দুটি গ্রুপ সমান হলে জেতে"],
  "ties=later": ["The later", "পরেরটি"],
  "ties=earlier": ["The earlier", "আগেরটি"],
  dealer_moves: ["The next dealer is the player who lays", "পরের দান বাঁটেন"],
  "dealer_moves=with-play": ["After this dealer", "যিনি বেঁটেছেন তাঁর পরের জন"],
  "dealer_moves=against-play": ["Before this dealer", "যিনি বেঁটেছেন তাঁর আগের জন"],
  tie_break: ["A tied match goes to", "ম্যাচে পয়েন্ট সমান হলে জেতেন"],
  "tie_break=deal": ["Whoever wins one more deal", "যিনি আরও এক দানে এগিয়ে থাকেন"],
  "tie_break=troys-then-deal": [
    "Whoever won most tricks with a troy, then one more deal",
    "যিনি ট্রয় দিয়ে বেশি পিঠ নিয়েছেন; তাও সমান হলে আরও এক দান",
  ],
} satisfies Record<string, [string, string]>;

const say = catalogue(PHRASES);
type Phrase = keyof typeof PHRASES;
type NameOf<Value> = {
  [N in keyof Settings]: Settings[N] extends Value ? N : never;
}[keyof Settings];

export function HouseRules(props: { rules: Settings; onChange: (rules: Settings) => void }) {
  const { rules } = props;
  const field = <Name extends keyof Settings>(name: Name) => ({
    label: say(name),
    value: rules[name],
    onChange: (value: Settings[Name]) => props.onChange({ ...rules, [name]: value }),
  });
  const radios = <Name extends keyof Settings>(name: Name, ...values: Settings[Name][]) => {
    const option = (value: Settings[Name]): [Settings[Name], string] => [
      value,
      say(`${name}=${value}` as Phrase),
    ];
    return <Radios {...field(name)} options={values.map(option)} />;
  };
  const amount = (name: NameOf<number>) => <Amount {...field(name)} low={0} high={1000} />;

  return (
    <div class="house-rules">
      <section class="panel stack">
        <h3>{say("points")}</h3>
        <Amount {...field("target")} low={1} high={20000} />
        {amount("bonus_ace_troy")}
        {amount("bonus_face_troy")}
        {amount("bonus_top_colour_run")}
        {amount("bust_penalty")}
        <Switch {...field("all_indi")} />
      </section>
      <section class="panel stack">
        <h3>{say("players")}</h3>
        <Switch {...field("partnership")} />
        {radios("cards", 13, 10)}
        {radios("order", "descending", "free")}
        <Switch {...field("big_weakest")} />
      </section>
      <section class="panel stack">
        <h3>{say("groups")}</h3>
        {radios("big_group", "best-three", "best-three-kicker", "extended")}
        {rules.big_group === "extended" && radios("big_pair", "low-indi", "pair")}
        {radios("ace_low_run", "second", "highest", "lowest", "no")}
        {radios("ties", "later", "earlier")}
      </section>
      <section class="panel stack">
        <h3>{say("match")}</h3>
        {radios("dealer_moves", "with-play", "against-play")}
        {radios("tie_break", "deal", "troys-then-deal")}
      </section>
    </div>
  );
}

interface AmountProps {
  label: string;
  value: number;
  low: number;
  high: number;
  onChange: (value: number) => void;
}

/** Every number in range is taken as it is typed, so there is nothing to save. */
function Amount({ label, value, low, high, onChange }: AmountProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const read = (text: string) => {
    const number = wholeNumber(text || "0");
    return number !== null && number >= low && number <= high ? number : null;
  };
  const isWrong = typed !== null && read(typed) === null;
  const type = (text: string) => {
    setTyped(text);
    const number = read(text);
    if (number !== null) onChange(number);
  };
  return (
    <div>
      <label class="amount">
        <span>{label}</span>
        <input
          type="text"
          inputMode="numeric"
          value={typed ?? figure(value).replace(",", "")}
          aria-invalid={isWrong}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => type(event.currentTarget.value)}
          onBlur={() => isWrong || setTyped(null)}
        />
      </label>
      {isWrong && (
        <p class="problem" role="alert">
          {say("range", { low, high })}
        </p>
      )}
    </div>
  );
}
