// Writing down one deal, or correcting it.
import type { Table } from "../../engine/types.ts";
import { SEATS } from "../../shared/cards.ts";
import { Button, Fold, Switch, Title } from "../../shared/controls.tsx";
import { catalogue, figure, wholeNumber } from "../../shared/language.ts";
import { Confirmed } from "../parts.tsx";
import {
  addsUp,
  changeSheet,
  type Entry,
  filledIn,
  namesOf,
  pointsOf,
  readRow,
  type Sheet,
  scoresOf,
} from "./sheets.ts";

const say = catalogue({
  deal: ["Deal {number}", "দান {number}"],
  about: [
    "Give the points of the cards that each took. The last is filled in for you.",
    "কে কত পয়েন্টের তাস পেয়েছেন লিখুন। শেষজনেরটা নিজেই বসে যাবে।",
  ],
  scores: ["scores {score}", "পাবেন {score}"],
  extras: ["Bonuses and penalties", "বোনাস ও জরিমানা"],
  bonus: ["Bonus", "বোনাস"],
  penalty: ["Penalty", "জরিমানা"],
  declared: ["Declared All-Indi", "অল-ইন্ডি ডেকেছেন"],
  bonus_ace_troy: ["+{amount} three aces", "+{amount} তিন টেক্কা"],
  bonus_face_troy: ["+{amount} three K, Q or J", "+{amount} তিন K, Q বা J"],
  bonus_top_colour_run: ["+{amount} A-K-Q of a suit", "+{amount} এক রঙের A-K-Q"],
  notNumber: ["“{text}” is not a whole number.", "“{text}” কোনো পূর্ণ সংখ্যা নয়।"],
  wrongSum: [
    "These add up to {sum}, but the cards of a deal make {pot}.",
    "যোগফল হচ্ছে {sum}, কিন্তু এক দানের সব তাসে হয় {pot}।",
  ],
  notFives: [
    "Cards are worth 5 or 10, so nobody can take {points}.",
    "প্রতিটি তাস ৫ বা ১০ পয়েন্টের, তাই {points} হতে পারে না।",
  ],
  save: ["Save", "রাখুন"],
  saveAnyway: ["Save it anyway", "তবুও রাখুন"],
  cancel: ["Cancel", "বাতিল"],
  remove: ["Delete this deal", "এই দান মুছুন"],
  removeQuestion: ["Take this deal off the sheet?", "এই দানটি খাতা থেকে মুছে ফেলবেন?"],
});

const BONUSES = ["bonus_ace_troy", "bonus_face_troy", "bonus_top_colour_run"] as const;
const CARD_POINTS = 5; // Every card's points are a multiple of this.

function asTyped(entry?: Entry): Entry<string> {
  const text = (amount?: number) => (amount ? figure(amount) : "");
  return {
    points: entry ? figure(entry.points) : "",
    bonus: text(entry?.bonus),
    penalty: text(entry?.penalty),
    declared: entry?.declared ?? false,
  };
}

/** What is wrong with a row as far as it has been typed. */
function doubtAbout(typed: Entry<string>[], table: Table): string | undefined {
  const amounts = typed.flatMap(({ points, bonus, penalty }) => [points, bonus, penalty]);
  const text = amounts.find((each) => each.trim() && wholeNumber(each) === null);
  if (text) return say("notNumber", { text });
  const [row, pot] = [readRow(typed, table.points), table.points];
  const sum = row ? pointsOf(row) : pot - filledIn(typed, pot).points;
  if (row ? !addsUp(row, table) : sum > pot) return say("wrongSum", { sum, pot });
  const odd = row?.find(({ points }) => points % CARD_POINTS);
  return odd && say("notFives", { points: odd.points });
}

interface Props {
  sheet: Sheet;
  table: Table;
  /** Null for a new deal. */
  index: number | null;
  onClose: () => void;
}

export function Row({ sheet, table, index, onClose }: Props) {
  const key = index ?? "new";
  const saved = index === null ? [] : sheet.deals[index];
  const typed = sheet.drafts[key] ?? SEATS.map((seat) => asTyped(saved[seat]));
  const [row, rest] = [readRow(typed, table.points), filledIn(typed, table.points)];
  const doubt = doubtAbout(typed, table);
  const scores = row && scoresOf(row, table);
  const names = namesOf(sheet);

  const type = (seat: number, change: Partial<Entry<string>>) => {
    const draft = typed.map((entry, at) => (at === seat ? { ...entry, ...change } : entry));
    changeSheet(sheet, ({ drafts }) => ({ drafts: { ...drafts, [key]: draft } }));
  };
  const close = (changed: (deals: Entry[][]) => Entry[][]) => {
    changeSheet(sheet, ({ deals, drafts }) => ({
      deals: changed(deals),
      drafts: { ...drafts, [key]: undefined },
    }));
    onClose();
  };
  const save = () => {
    if (!row) return;
    close((deals) =>
      index === null ? [...deals, row] : deals.map((old, at) => (at === index ? row : old)),
    );
  };
  const remove = () => {
    // The rows after it move up, so their drafts would belong to other deals.
    changeSheet(sheet, ({ drafts }) => ({ drafts: { new: drafts.new } }));
    close((deals) => deals.filter((_, at) => at !== index));
  };
  const nextField = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    const fields = [...document.querySelectorAll<HTMLElement>(".row input")];
    if (row && !doubt) save();
    else fields[fields.indexOf(event.target as HTMLElement) + 1]?.focus();
  };

  return (
    <div class="stack">
      <Title>{say("deal", { number: (index ?? sheet.deals.length) + 1 })}</Title>
      <p class="muted">{say("about")}</p>
      <section class="panel stack row">
        {SEATS.map((seat) => (
          <label key={seat} class="amount">
            <span>
              <bdi>{names[seat]}</bdi>
              {scores && scores[seat] !== row[seat].points && (
                <small>{say("scores", { score: scores[seat] })}</small>
              )}
            </span>
            <input
              type="text"
              inputMode="numeric"
              enterkeyhint="next"
              maxLength={6}
              value={typed[seat].points}
              placeholder={rest.seats.includes(seat) ? figure(rest.points) : ""}
              onInput={(event) => type(seat, { points: event.currentTarget.value })}
              onFocus={(event) => event.currentTarget.select()}
              onKeyDown={nextField}
            />
          </label>
        ))}
        <p class={doubt ? "problem" : ""} aria-live="polite">
          {doubt}
        </p>
      </section>
      <Fold title={say("extras")}>
        {SEATS.map((seat) => (
          <fieldset key={seat} class="extras">
            <legend>{names[seat]}</legend>
            <Extras entry={typed[seat]} table={table} onChange={(change) => type(seat, change)} />
          </fieldset>
        ))}
      </Fold>
      <div class="tools">
        <Button onClick={() => close((deals) => deals)}>{say("cancel")}</Button>
        <Button look={doubt ? "plain" : "main"} isOff={!row} onClick={save}>
          {say(doubt && row ? "saveAnyway" : "save")}
        </Button>
      </div>
      {index !== null && (
        <Confirmed label={say("remove")} question={say("removeQuestion")} onConfirm={remove} />
      )}
    </div>
  );
}

interface ExtrasProps {
  entry: Entry<string>;
  table: Table;
  onChange: (change: Partial<Entry<string>>) => void;
}

function Extras({ entry, table: { settings }, onChange }: ExtrasProps) {
  const add = (amount: number) =>
    onChange({ bonus: figure((wholeNumber(entry.bonus) ?? 0) + amount) });
  return (
    <>
      {(["bonus", "penalty"] as const).map((name) => (
        <label key={name} class="field">
          <span>{say(name)}</span>
          <input
            type="text"
            inputMode="numeric"
            maxLength={6}
            value={entry[name]}
            onInput={(event) => onChange({ [name]: event.currentTarget.value })}
          />
        </label>
      ))}
      {BONUSES.filter((name) => settings[name]).map((name) => (
        <Button key={name} onClick={() => add(settings[name])}>
          {say(name, { amount: settings[name] })}
        </Button>
      ))}
      {settings.all_indi && (
        <Switch
          label={say("declared")}
          value={entry.declared}
          onChange={(declared) => onChange({ declared })}
        />
      )}
    </>
  );
}
