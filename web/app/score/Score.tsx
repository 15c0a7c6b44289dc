// The Score tab: the sheet of a real table's match, and the sheets of past evenings.
import { useLayoutEffect } from "preact/hooks";
import type { Settings, Standing, Table } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { SEATS } from "../../shared/cards.ts";
import { Button, Icon, Problem, Title } from "../../shared/controls.tsx";
import { catalogue, day, figure } from "../../shared/language.ts";
import { address, amend, go, leave } from "../address.ts";
import { Confirmed, Link, LinkRow, OtherRules, sideName, Totals } from "../parts.tsx";
import { isSameRules } from "../preferences.ts";
import { Share, saveFile } from "../sharing.tsx";
import { Row } from "./Row.tsx";
import {
  addsUp,
  changeSheet,
  namesOf,
  newSheet,
  type Sheet,
  scoresOf,
  sheets,
  useStanding,
} from "./sheets.ts";
import { sheetCsv, sheetText } from "./written.ts";
import "./score.css";

const say = catalogue({
  title: ["Score sheet", "হিসাবের খাতা"],
  names: ["Names, in the order of play", "নাম, খেলার ক্রমে"],
  partners: ["The first and third are partners.", "প্রথম ও তৃতীয়জন জুটি।"],
  player: ["Player {number}", "খেলোয়াড় {number}"],
  add: ["Add deal {number}", "দান {number} লিখুন"],
  resume: ["Finish deal {number}", "দান {number} শেষ করুন"],
  deal: ["Deal", "দান"],
  correct: ["Correct deal {number}", "দান {number} ঠিক করুন"],
  wins: ["{name} won the match", "ম্যাচ জিতেছেন {name}"],
  deal_tie: ["A tie. One more deal decides it.", "পয়েন্ট সমান। আরও এক দানে ফয়সালা হবে।"],
  troys_tie: [
    "A tie. Whoever took most tricks with a troy wins. If that is equal too, one more deal decides it.",
    "পয়েন্ট সমান। যিনি ট্রয় দিয়ে বেশি পিঠ নিয়েছেন তিনি জয়ী। তাও সমান হলে আরও এক দানে ফয়সালা হবে।",
  ],
  wrong: ["! marks a deal that does not add up to {pot}.", "! চিহ্নের দানের যোগফল {pot} হয়নি।"],
  late: [
    "The match was won in deal {number}, so later deals do not count.",
    "দান {number}-এই ম্যাচ শেষ হয়েছে, তাই পরের দানগুলো গোনা হয়নি।",
  ],
  useRules: ["Use my table's", "আমার টেবিলের নিয়ম নিন"],
  share: ["Share", "শেয়ার"],
  csv: ["Save as CSV", "CSV রাখুন"],
  another: ["New match", "নতুন ম্যাচ"],
  past: ["Past evenings", "আগের আসরগুলো"],
  deals: ["{day} · {count} {count|deal|deals}", "{day} · {count}টি দান"],
  remove: ["Delete this sheet", "এই খাতা মুছুন"],
  removeQuestion: ["Delete it for good?", "একেবারে মুছে ফেলবেন?"],
});

const MOST_DEALS = 1000; // as in the engine

export function Score({ rules }: { rules: Settings }) {
  const fields = address();
  const all = sheets.value.sheets;
  const sheet = all.find(({ time }) => time === fields.sheet) ?? all[0];
  const table = useReply("table", sheet ? { rules: sheet.rules } : null).answer;
  const { answer: standing, error } = useStanding(sheet);
  const isNewest = sheet === all[0];
  // A sheet with no deal on it yet follows the table's rules.
  const isBehind = isNewest && !sheet?.deals.length && !(sheet && isSameRules(sheet.rules, rules));
  useLayoutEffect(() => {
    if (isBehind && sheet) changeSheet(sheet, () => ({ rules }));
    else if (isBehind)
      sheets.change((old) => (old.sheets.length ? {} : { sheets: [newSheet(rules)] }));
  }, [isBehind]);
  if (!sheet || !table) return null;

  const here = { view: "score", sheet: sheet.time };
  const index = Number(fields.deal) - 1;
  if (fields.deal === "new" || sheet.deals[index]) {
    const row = fields.deal === "new" ? null : index;
    return <Row sheet={sheet} table={table} index={row} onClose={() => leave(here)} />;
  }
  if (!standing) return <Problem>{error}</Problem>;

  const begin = () => {
    sheets.change((old) => ({ sheets: [newSheet(rules), ...old.sheets] }));
    go({ view: "score" });
  };
  const remove = () => {
    sheets.change((old) => ({ sheets: old.sheets.filter(({ time }) => time !== sheet.time) }));
    amend({ view: "score" });
  };
  const isOver = standing.winner !== null || sheet.deals.length >= MOST_DEALS;
  const number = sheet.deals.length + 1;
  return (
    <div class="stack">
      <Standings sheet={sheet} standing={standing} />
      {isNewest && !isOver && !isSameRules(sheet.rules, rules) && (
        <OtherRules rules={sheet.rules}>
          <Button onClick={() => changeSheet(sheet, () => ({ rules }))}>{say("useRules")}</Button>
        </OtherRules>
      )}
      {sheet.deals.length ? (
        <Deals sheet={sheet} table={table} counted={standing.deals} />
      ) : (
        <Names sheet={sheet} />
      )}
      {!isOver && (
        <div class="pinned">
          <Button look="main" icon="add" onClick={() => go({ ...here, deal: "new" })}>
            {say(sheet.drafts.new ? "resume" : "add", { number })}
          </Button>
        </div>
      )}
      {sheet.deals.length > 0 && (
        <>
          <Button look={isOver ? "main" : "plain"} onClick={begin}>
            {say("another")}
          </Button>
          <div class="tools">
            <Button
              icon="save"
              onClick={() => saveFile("score", sheet.time, "csv", sheetCsv(sheet, table, standing))}
            >
              {say("csv")}
            </Button>
            <Share label={say("share")} text={sheetText(sheet, table, standing)} />
          </div>
          <Names sheet={sheet} />
          <Confirmed
            key={sheet.time}
            label={say("remove")}
            question={say("removeQuestion")}
            onConfirm={remove}
          />
        </>
      )}
      <Past sheets={all.filter((each) => each !== sheet && each.deals.length)} />
    </div>
  );
}

function Standings({ sheet, standing }: { sheet: Sheet; standing: Standing }) {
  const { winner, sides, contenders } = standing;
  const names = namesOf(sheet);
  return (
    <section class="felt">
      <header>
        <Title>{say("title")}</Title>
        <span class="muted">{day(sheet.time)}</span>
      </header>
      <Totals standing={standing} names={names} target={sheet.rules.target} />
      <div role="status">
        {winner !== null && (
          <p class="winner">
            <Icon name="cup" /> {say("wins", { name: sideName(sides[winner], names) })}
          </p>
        )}
        {contenders.length > 1 && (
          <p class="foot">{say(sheet.rules.tie_break === "deal" ? "deal_tie" : "troys_tie")}</p>
        )}
      </div>
    </section>
  );
}

function Names({ sheet }: { sheet: Sheet }) {
  const rename = (seat: number, name: string) =>
    changeSheet(sheet, ({ names }) => ({
      names: names.map((old, at) => (at === seat ? name : old)),
    }));
  return (
    <section class="panel stack">
      <h3>{say("names")}</h3>
      <div class="names">
        {SEATS.map((seat) => (
          <input
            key={seat}
            type="text"
            maxLength={40}
            value={sheet.names[seat]}
            aria-label={say("player", { number: seat + 1 })}
            placeholder={say("player", { number: seat + 1 })}
            onInput={(event) => rename(seat, event.currentTarget.value)}
          />
        ))}
      </div>
      {sheet.rules.partnership && <p class="muted">{say("partners")}</p>}
    </section>
  );
}

function Deals({ sheet, table, counted }: { sheet: Sheet; table: Table; counted: number }) {
  const names = namesOf(sheet);
  return (
    <section class="panel sheet">
      <table>
        <thead>
          <tr>
            <th scope="col">{say("deal")}</th>
            {SEATS.map((seat) => (
              <th key={seat} scope="col">
                <bdi>{names[seat]}</bdi>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sheet.deals.map((row, at) => (
            <tr key={at} class={addsUp(row, table) ? "" : "wrong"}>
              <th scope="row">
                <Link to={{ view: "score", sheet: sheet.time, deal: `${at + 1}` }}>
                  <span class="unseen">{say("correct", { number: at + 1 })}</span>
                  <span aria-hidden="true">{figure(at + 1)}</span>
                  {addsUp(row, table) ? <Icon name="edit" /> : <b>!</b>}
                </Link>
              </th>
              {scoresOf(row, table).map((score, seat) => (
                <td key={seat}>{figure(score)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {!sheet.deals.every((row) => addsUp(row, table)) && (
        <p class="problem">{say("wrong", { pot: table.points })}</p>
      )}
      {counted < sheet.deals.length && <p class="notice">{say("late", { number: counted })}</p>}
    </section>
  );
}

function Past(props: { sheets: Sheet[] }) {
  return (
    <>
      {props.sheets.length > 0 && <h3>{say("past")}</h3>}
      {props.sheets.map((sheet) => (
        <LinkRow
          key={sheet.time}
          to={{ view: "score", sheet: sheet.time }}
          title={namesOf(sheet).join(", ")}
          note={say("deals", { day: day(sheet.time), count: sheet.deals.length })}
        />
      ))}
    </>
  );
}
