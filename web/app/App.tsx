// The frame around every screen: the title bar, notices about storage, and the tabs.
import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Button, Icon, Problem } from "../shared/controls.tsx";
import { catalogue, language } from "../shared/language.ts";
import { Root } from "../shared/Root.tsx";
import { rulesName } from "../shared/rules.ts";
import { address } from "./address.ts";
import { Advice, lastAdvice } from "./advice/Advice.tsx";
import { RuleOfThumb } from "./advice/RuleOfThumb.tsx";
import { Drills } from "./drills/Drills.tsx";
import { engine, offered } from "./engine.ts";
import { Link } from "./parts.tsx";
import { Play } from "./play/Play.tsx";
import { preferences, tableRules } from "./preferences.ts";
import { Score } from "./score/Score.tsx";
import { stores } from "./store.ts";
import { Rules, Settings, Welcome } from "./table/Table.tsx";
import "./app.css";
import "./shell/opening.css";

const say = catalogue({
  title: ["Hazari", "হাজারি"],
  otherLanguage: ["বাংলা", "English"],
  advice: ["Advice", "পরামর্শ"],
  play: ["Play", "খেলা"],
  score: ["Score", "হিসাব"],
  drills: ["Drills", "অনুশীলন"],
  table: ["Settings", "সেটিং"],
  refused: [
    "This browser is not storing what you enter, so it lasts only until you close the page.",
    "এই ব্রাউজার কিছু জমা রাখছে না, তাই পাতা বন্ধ করলেই সব মুছে যাবে।",
  ],
  newer: [
    "Some of your data is from a newer Hazari. It is left as it is, so open that one to add to it.",
    "আপনার কিছু তথ্য আরও নতুন সংস্করণের। সেটি অক্ষত আছে; তাতে কিছু যোগ করতে নতুন সংস্করণটি খুলুন।",
  ],
  damaged: [
    "Some stored data was damaged. It has been set aside, and that part starts afresh.",
    "জমা থাকা কিছু তথ্য নষ্ট হয়ে গিয়েছিল। সেটি আলাদা করে রাখা হয়েছে, সেই অংশ নতুন করে শুরু হলো।",
  ],
  broken: ["This screen could not be shown: {cause}", "এই পাতাটি দেখানো গেল না: {cause}"],
});

const TABS = ["advice", "play", "score", "drills", "table"] as const;
const TAB_OF: Record<string, string> = { thumb: "advice", rules: "table" };

export function App() {
  const fields = address();
  const view = fields.view ?? "advice";
  const rules = tableRules();
  const problem = stores.find((store) => store.problem)?.problem;
  const other = language === "en" ? "bn" : "en";
  // A friend's link brings its own rules, so it needs no question first.
  const isLink = view === "advice" && fields.rules !== undefined;
  document.title = say("title");
  return (
    <Root asker={engine}>
      <header class="bar">
        <h1>{say("title")}</h1>
        {rules && !isLink && (
          <Link to={{ view: "rules" }} class="chip">
            <span>{rulesName(rules, offered.presets)}</span>
          </Link>
        )}
        <Button look="quiet" onClick={() => preferences.set({ language: other })}>
          <span lang={other}>{say("otherLanguage")}</span>
        </Button>
        {problem && <p role="alert">{say(problem)}</p>}
      </header>
      {(rules || isLink) && (
        <nav>
          {TABS.map((tab) => (
            <Link
              key={tab}
              to={tab === "advice" ? lastAdvice() : { view: tab }}
              isCurrent={tab === (TAB_OF[view] ?? view)}
            >
              <Icon name={tab} />
              {say(tab)}
            </Link>
          ))}
        </nav>
      )}
      <main>
        <Fenced key={view}>{rules || isLink ? screen(view) : <Welcome />}</Fenced>
      </main>
    </Root>
  );
}

function screen(view: string) {
  const rules = tableRules() ?? offered.presets.traditional;
  switch (view) {
    case "play":
      return <Play rules={rules} />;
    case "score":
      return <Score rules={rules} />;
    case "drills":
      return <Drills rules={rules} />;
    case "table":
      return <Settings rules={rules} />;
    case "rules":
      return <Rules rules={rules} isFirst={Boolean(address().first)} />;
    case "thumb":
      return <RuleOfThumb rules={rules} />;
    default:
      return <Advice rules={rules} />;
  }
}

/** A fault in one screen leaves the others in reach. */
function Fenced({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((caught) => console.error(caught));
  return error ? <Problem>{say("broken", { cause: `${error}` })}</Problem> : children;
}
