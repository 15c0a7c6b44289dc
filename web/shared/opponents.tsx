// The menus for whom advice assumes at the table, and where you sit.
import { Menu } from "./controls.tsx";
import { catalogue } from "./language.ts";

const STYLES = {
  mixed: ["People I don't know", "অচেনা খেলোয়াড়"],
  equilibrium: ["Strong players", "পাকা খেলোয়াড়"],
  greedy: ["They make the strongest group first", "সবচেয়ে জোরালো গ্রুপ আগে বানায়"],
  percentile: ["They go for the most tricks", "বেশি পিঠ নিতে চায়"],
  balanced: ["They make even groups", "সব গ্রুপ সমান রাখে"],
  peaks: ["They put all into one group", "এক গ্রুপেই সব জোর দেয়"],
  "rule-of-thumb": ["They use the rule of thumb", "মোটা হিসাবে সাজায়"],
  random: ["They split at random", "এলোমেলো সাজায়"],
} satisfies Record<string, [string, string]>;

const say = catalogue({
  ...STYLES,
  opponents: ["Opponents", "প্রতিপক্ষ"],
  guess: [
    "How unknown people play is our guess, and not data from them.",
    "অচেনা প্রতিপক্ষের খেলা আমাদের অনুমান, সত্যিকারের খেলোয়াড়দের তথ্য নয়।",
  ],
  seat: ["Your turn in the first trick", "প্রথম পিঠে আপনার পালা"],
  any: ["Any", "যেকোনো"],
  first: ["First: you lead", "প্রথম: আপনিই শুরু করেন"],
  second: ["Second", "দ্বিতীয়"],
  third: ["Third", "তৃতীয়"],
  last: ["Last: you dealt", "শেষ: আপনি বেঁটেছেন"],
});

export const BUILT_IN = Object.keys(STYLES);

/** A profile, or a strategy of the user's own, keeps the name that they gave it. */
export const opponentsName = (name: string): string =>
  BUILT_IN.includes(name) ? say(name as keyof typeof STYLES) : name;

interface OpponentsProps {
  value: string;
  others: string[];
  onChange: (name: string) => void;
}

export function OpponentsMenu({ value, others, onChange }: OpponentsProps) {
  const names = [...new Set([...BUILT_IN, ...others])];
  const options = names.map((name): [string, string] => [name, opponentsName(name)]);
  return (
    <>
      <Menu label={say("opponents")} value={value} options={options} onChange={onChange} />
      {value === "mixed" && <p class="muted">{say("guess")}</p>}
    </>
  );
}

export function SeatMenu(props: { value: number | null; onChange: (seat: number | null) => void }) {
  const places = ["any", "first", "second", "third", "last"] as const;
  const options = places.map((place, at): [number | null, string] => [at || null, say(place)]);
  return <Menu label={say("seat")} options={options} {...props} />;
}
