// The player's record at the drills: counts, a chart of the loss, and saving, loading and resetting.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Settings } from "../../engine/types.ts";
import { Button, Problem } from "../../shared/controls.tsx";
import { catalogue, day, figure } from "../../shared/language.ts";
import { Confirmed } from "../parts.tsx";
import { saveFile } from "../sharing.tsx";
import { parse } from "../store.ts";
import { missesUnder } from "./dealing.ts";
import { FORMAT, merged, progress, type Result } from "./progress.ts";

const say = catalogue({
  title: ["Your progress", "আপনার অগ্রগতি"],
  none: [
    "After your first drill, this charts the points that you lose.",
    "প্রথম অনুশীলনের পর এখানে হারানো পয়েন্টের চার্ট দেখা যাবে।",
  ],
  share: ["{right} of {count}", "{right}/{count}"],
  right: ["new hands split right", "নতুন হাত ঠিক সাজানো"],
  loss: [
    "points lost a deal, on the last {count} new {count|hand|hands}",
    "প্রতি দানে হারানো পয়েন্ট, শেষ {count}টি নতুন হাতে",
  ],
  waiting: ["missed {count|hand|hands} to come back", "ভুল করা হাত আবার আসবে"],
  chart: [
    "Points lost on each new hand, the oldest first. Lower is better.",
    "প্রতিটি নতুন হাতে হারানো পয়েন্ট, পুরোনোটি আগে। যত কম, তত ভালো।",
  ],
  means: [
    "Points lost a deal, the oldest first. A bar is the average of {size} new hands, and lower is better.",
    "প্রতি দানে হারানো পয়েন্ট, পুরোনোটি আগে। একেকটি দাগ {size}টি নতুন হাতের গড়; যত কম, তত ভালো।",
  ],
  save: ["Save to a file", "ফাইলে রাখুন"],
  load: ["Load a file", "ফাইল থেকে নিন"],
  loaded: [
    "{count} {count|drill was|drills were} added to your progress.",
    "আপনার অগ্রগতিতে {count}টি অনুশীলন যোগ হলো।",
  ],
  damaged: [
    "That is not a file of Hazari drills. Your progress is as it was.",
    "এটি হাজারির অনুশীলনের ফাইল নয়। আপনার অগ্রগতি আগের মতোই আছে।",
  ],
  newer: [
    "That file is from a newer Hazari. Your progress is as it was.",
    "ফাইলটি আরও নতুন সংস্করণের। আপনার অগ্রগতি আগের মতোই আছে।",
  ],
  reset: ["Reset progress", "অগ্রগতি মুছুন"],
  resetQuestion: [
    "Forget every drill that you have done? Save them to a file first if you may want them back.",
    "সব অনুশীলনের হিসাব মুছে ফেলবেন? পরে লাগতে পারলে আগে ফাইলে রেখে দিন।",
  ],
});

const RECENT = 10;
const MOST_BARS = 20;
const MOST_BYTES = 20_000_000; // ten times the fullest progress

const meanLoss = (results: Result[]) =>
  results.reduce((sum, { loss }) => sum + loss, 0) / results.length;

export function Record({ rules }: { rules: Settings }) {
  const { results } = progress.value;
  const [waiting, setWaiting] = useState(0);
  useEffect(() => {
    missesUnder(rules).then((found) => setWaiting(found.length));
  }, [results, rules]);
  // A hand that comes back has been seen with its answer, so it would flatter the record.
  const fresh = results.filter(({ source }) => source === "new");
  const recent = fresh.slice(-RECENT);
  const right = fresh.filter(({ missed }) => !missed).length;
  return (
    <section class="panel stack progress">
      <h3>{say("title")}</h3>
      {results.length > 0 && (
        <ul class="counts">
          <li>
            <b>{say("share", { right, count: fresh.length })}</b> {say("right")}
          </li>
          {recent.length > 0 && (
            <li>
              <b>{figure(meanLoss(recent), 1)}</b> {say("loss", { count: recent.length })}
            </li>
          )}
          <li>
            <b>{figure(waiting)}</b> {say("waiting", { count: waiting })}
          </li>
        </ul>
      )}
      {fresh.length ? <Chart results={fresh} /> : <p class="muted">{say("none")}</p>}
      <Keeping isEmpty={!results.length} />
    </section>
  );
}

function Chart({ results }: { results: Result[] }) {
  const size = Math.ceil(results.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(results.length / size) }, (_, at) =>
    meanLoss(results.slice(at * size, (at + 1) * size)),
  );
  const top = 10 * Math.max(Math.ceil(Math.max(...bars) / 10), 1);
  const days = new Set([results[0], results[results.length - 1]].map(({ time }) => day(time)));
  return (
    <figure>
      <div class="chart" role="img" aria-label={bars.map((loss) => figure(loss, 1)).join(", ")}>
        <div class="scale">
          {[top, top / 2, 0].map((loss) => (
            <span key={loss}>{figure(loss)}</span>
          ))}
        </div>
        <div class="bars">
          {bars.map((loss, at) => (
            <span key={at} title={figure(loss, 1)} style={{ height: `${(100 * loss) / top}%` }} />
          ))}
        </div>
        <div class="days">{[...days].join(" – ")}</div>
      </div>
      <figcaption>{say(size > 1 ? "means" : "chart", { size })}</figcaption>
    </figure>
  );
}

function Keeping({ isEmpty }: { isEmpty: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<number | "damaged" | "newer">();
  const save = () => {
    const text = JSON.stringify({ ...progress.toJSON(), drill: null });
    saveFile("drills", new Date().toISOString(), "json", text);
  };
  /** The file's drills join those that are here, so loading loses nothing. */
  const load = async (chooser: HTMLInputElement) => {
    const file = chooser.files?.[0];
    if (!file) return;
    const found = file.size > MOST_BYTES ? "damaged" : parse(await file.text(), FORMAT);
    chooser.value = "";
    if (typeof found === "string") return setOutcome(found);
    const before = progress.value.results.length;
    progress.change(({ results }) => ({ results: merged(results, found.results) }));
    setOutcome(progress.value.results.length - before);
  };
  const reset = () => {
    setOutcome(undefined);
    progress.set({ results: [] });
  };
  return (
    <>
      <div class="tools">
        <Button isOff={isEmpty} onClick={save}>
          {say("save")}
        </Button>
        <Button onClick={() => input.current?.click()}>{say("load")}</Button>
      </div>
      <input ref={input} type="file" hidden onChange={(event) => load(event.currentTarget)} />
      <Problem>{typeof outcome === "string" && say(outcome)}</Problem>
      {typeof outcome === "number" && <p role="status">{say("loaded", { count: outcome })}</p>}
      {!isEmpty && (
        <Confirmed label={say("reset")} question={say("resetQuestion")} onConfirm={reset} />
      )}
    </>
  );
}
