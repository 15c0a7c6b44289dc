// The Advice tab: the explorer, on the hand that the address holds.
import { useLayoutEffect } from "preact/hooks";
import type { Settings } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { cardsText, SEATS } from "../../shared/cards.ts";
import { Button, Fold, Menu, Problem } from "../../shared/controls.tsx";
import { Explorer } from "../../shared/Explorer.tsx";
import { catalogue, figure } from "../../shared/language.ts";
import { OpponentsMenu, opponentsName, SeatMenu } from "../../shared/opponents.tsx";
import type { Held } from "../../shared/Picker.tsx";
import { dealRulesText, rulesName } from "../../shared/rules.ts";
import { address, amend, type Fields, go, hashOf } from "../address.ts";
import { offered } from "../engine.ts";
import { LinkRow } from "../parts.tsx";
import { isSameDeal, opponentsFor, preferences, profilesFor, tableRules } from "../preferences.ts";
import { changeSheet, namesOf, sheets, useStanding } from "../score/sheets.ts";
import { isText, objectOf } from "../shapes.ts";
import { Share } from "../sharing.tsx";
import { Store } from "../store.ts";
import { fieldsOf, readLink } from "./link.ts";

const say = catalogue({
  damaged: [
    "Part of that link is damaged, or names something that this app lacks. Check the cards and the rules.",
    "লিংকের কিছু অংশ নষ্ট, অথবা এই অ্যাপে নেই। তাস ও নিয়ম মিলিয়ে নিন।",
  ],
  linkRules: ["This hand came with its own rules: {rules}.", "এই হাতের নিজের নিয়ম: {rules}।"],
  ownRules: ["Use my table's", "আমার টেবিলের নিয়ম নিন"],
  table: ["Opponents, seat and totals", "প্রতিপক্ষ, পালা ও মোট পয়েন্ট"],
  totals: ["Use the score sheet's totals", "হিসাবের খাতার মোট পয়েন্ট ধরুন"],
  forPoints: ["No: play for points", "না, পয়েন্টের জন্য খেলুন"],
  as: ["I am {name}, on {total}", "আমি {name}, মোট {total}"],
  forMatch: ["playing to win as {name}", "{name} হিসেবে ম্যাচ জেতার জন্য"],
  noTotals: [
    "While you keep score of a match, advice can play to win it from the totals.",
    "কোনো ম্যাচের হিসাব রাখলে, পরামর্শ সেই মোট পয়েন্ট ধরে ম্যাচ জেতার সাজ দেখাতে পারে।",
  ],
  share: ["Share this hand", "এই হাত শেয়ার করুন"],
  thumb: ["Learn the rule of thumb", "মোটা হিসাব শিখুন"],
  thumbNote: ["Split well with no phone", "ফোন ছাড়াই ভালো সাজান"],
});

/** The last hand's address, for coming back to the tab, and text that is typed but not yet read. */
const last = new Store("hazari-hand", {
  version: 1,
  empty: { address: "", typed: "" },
  isSound: objectOf({ address: isText, typed: isText }),
});

export const lastAdvice = (): Fields => ({
  hand: "",
  ...Object.fromEntries(new URLSearchParams(last.value.address.slice(1))),
});

export function Advice({ rules: ownRules }: { rules: Settings }) {
  const fields = address().hand === undefined ? { ...lastAdvice(), ...address() } : address();
  const link = readLink(fields);
  const linked = useReply("table", link.rules === null ? null : { rules: link.rules });
  const match = useMatchInHand();
  useLayoutEffect(() => last.set({ address: hashOf(fields) }), [hashOf(fields)]);
  if (link.rules !== null && !linked.answer && !linked.error) return null;

  const rules = linked.answer?.settings ?? ownRules;
  const against = opponentsFor(rules, fields.against);
  const isDamaged = link.isDamaged || linked.error || (fields.against ?? against) !== against;
  const isForeign = linked.answer && !(tableRules() && isSameDeal(rules, ownRules));
  const you = isForeign ? null : (match?.sheet.you ?? null);
  const forMatch = match &&
    you !== null && {
      rules: { ...rules, target: match.sheet.rules.target },
      totals: SEATS.map((turn) => match.totals[(you + turn) % SEATS.length]),
    };

  const withoutLink = { ...fields, rules: undefined, variants: undefined, against: undefined };
  const change = (held: Held, isNew = false) => {
    // An empty hand is the player's own again, and no longer the link's.
    const kept = held.cards.length || !tableRules() ? fields : withoutLink;
    (isNew ? go : amend)({ ...kept, ...fieldsOf(held) });
  };
  const setOpponents = (name: string) => {
    preferences.set({ against: name });
    amend({ ...fields, against: undefined });
  };
  const shared = { ...fields, rules: dealRulesText(rules, offered.presets), variants: undefined };
  const note = [opponentsName(against)];
  if (match && you !== null) note.push(say("forMatch", { name: match.names[you] }));

  return (
    <div class="stack wide">
      <Problem>{Boolean(isDamaged) && say("damaged")}</Problem>
      {isForeign && (
        <div class="notice">
          <p>{say("linkRules", { rules: rulesName(rules, offered.presets) })}</p>
          <Button onClick={() => go(withoutLink)}>{say("ownRules")}</Button>
        </div>
      )}
      <Explorer
        held={link.held}
        situation={{ rules, against, seat: link.seat, ...forMatch }}
        onChange={change}
        typed={last.value.typed}
        onType={(typed) => last.set({ typed })}
      >
        <Fold title={say("table")} note={note.join(" · ")}>
          <OpponentsMenu value={against} others={profilesFor(rules)} onChange={setOpponents} />
          <SeatMenu
            value={link.seat}
            onChange={(seat) => amend({ ...fields, seat: seat?.toString() })}
          />
          {match && !isForeign ? <TotalsMenu {...match} /> : <p class="muted">{say("noTotals")}</p>}
        </Fold>
        <LinkRow to={{ view: "thumb" }} title={say("thumb")} note={say("thumbNote")} />
        <Share label={say("share")} text={sharedText(link.held, { ...shared, against })} />
      </Explorer>
    </div>
  );
}

/** The newest score sheet, while its match is under way. */
function useMatchInHand() {
  const sheet = sheets.value.sheets[0];
  const standing = useStanding(sheet).answer;
  const isUnderWay = standing && standing.deals > 0 && !standing.contenders.length;
  return isUnderWay ? { sheet, names: namesOf(sheet), totals: standing.totals } : null;
}

function TotalsMenu({ sheet, names, totals }: NonNullable<ReturnType<typeof useMatchInHand>>) {
  const players = SEATS.map((seat): [number, string] => [
    seat,
    say("as", { name: names[seat], total: figure(totals[seat]) }),
  ]);
  return (
    <Menu<number | null>
      label={say("totals")}
      value={sheet.you}
      options={[[null, say("forPoints")], ...players]}
      onChange={(you) => changeSheet(sheet, () => ({ you }))}
    />
  );
}

/** A link to a file on this device is of no use to a friend, who gets cards to paste instead. */
function sharedText({ cards, groups }: Held, fields: Fields): string {
  if (location.protocol.startsWith("http"))
    return location.origin + location.pathname + hashOf(fields);
  return (groups ?? [cards]).map(cardsText).join(" | ");
}
