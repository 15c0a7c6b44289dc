// How the player's table plays: the first question, the house rules, and the other settings.
import type { Settings as RuleSettings } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { Cards } from "../../shared/Card.tsx";
import { Button, Radios, Title } from "../../shared/controls.tsx";
import { HouseRules } from "../../shared/HouseRules.tsx";
import { catalogue, figure, type Language } from "../../shared/language.ts";
import { OpponentsMenu } from "../../shared/opponents.tsx";
import { houseRules, presetOf, rulesName } from "../../shared/rules.ts";
import { go, leave } from "../address.ts";
import { offered } from "../engine.ts";
import { LinkRow } from "../parts.tsx";
import {
  chosenLanguage,
  opponentsFor,
  preferences,
  profilesFor,
  type Theme,
} from "../preferences.ts";
import "./table.css";

const say = catalogue({
  question: ["How does your table play?", "আপনাদের টেবিলে কীভাবে খেলা হয়?"],
  later: [
    "The best split depends on it. You can change it at any time.",
    "সেরা সাজ এর ওপরই নির্ভর করে। পরে যেকোনো সময় বদলাতে পারবেন।",
  ],
  traditional: ["Strongest group first", "সবচেয়ে বড় গ্রুপ আগে"],
  "traditional.about": [
    "Everyone lays their groups from the strongest down. The group of four is the weakest, and goes last. Most tables play this traditional game.",
    "সবাই বড় থেকে ছোট ক্রমে গ্রুপ ফেলে। চার তাসের গ্রুপ সবচেয়ে দুর্বল, সেটি যায় শেষে। বেশির ভাগ টেবিলে এই প্রচলিত খেলাই চলে।",
  ],
  "free-order": ["Any group, in any order", "যেকোনো গ্রুপ, যেকোনো ক্রমে"],
  "free-order.about": [
    "You choose which group to lay in each trick. The group of four may be your best.",
    "প্রতি পিঠে কোন গ্রুপ ফেলবেন তা আপনিই বাছেন। চার তাসের গ্রুপ সবচেয়ে জোরালোও হতে পারে।",
  ],
  given: ["The rules that came with this app", "এই অ্যাপের সঙ্গে আসা নিয়ম"],
  house: ["House rules", "ঘরোয়া নিয়ম"],
  houseAbout: [
    "Change only what your table does differently.",
    "আপনাদের টেবিলে যা আলাদা, শুধু সেটুকু বদলান।",
  ],
  done: ["Done", "ঠিক আছে"],
  carried: [
    "The bots were trained for rules that are near these, so advice is a little rougher.",
    "বটরা এর কাছাকাছি নিয়মে শিখেছে, তাই পরামর্শ একটু কাঁচা হবে।",
  ],
  settings: ["Settings", "সেটিং"],
  rules: ["How your table plays", "আপনার টেবিলের নিয়ম"],
  thumb: ["The rule of thumb", "মোটা হিসাব"],
  language: ["Language", "ভাষা"],
  theme: ["Colours", "রং"],
  device: ["As the device", "ফোনের মতো"],
  light: ["Light", "আলো"],
  dark: ["Dark", "অন্ধকার"],
  profile: ["Use the profile {name} and its rules", "{name} প্রোফাইল ও তার নিয়ম নিন"],
  translated: [
    "The Bengali is model-translated.",
    "বাংলা লেখাগুলো একটি ভাষা-মডেলের অনুবাদ, তাই ভুল থাকতে পারে।",
  ],
  kept: [
    "Everything is worked out on this device, and what you enter stays in this browser.",
    "সব হিসাব এই ফোনেই হয়, আর আপনি যা লেখেন তা এই ব্রাউজারেই থাকে।",
  ],
});

const PICTURES = {
  traditional: ["KS KH KD", "9H 8H 7H", "6C 5D 4S", "JD TC 3H 2C"],
  "free-order": ["6C 5D 4S", "KS KH KD 2C", "JD TC 3H", "9H 8H 7H"],
};
const PRESETS = ["traditional", "free-order"] as const;

function Presets(props: { rules?: RuleSettings; onChoose: (rules: RuleSettings) => void }) {
  const { rules, onChoose } = props;
  // House rules outlast a change between the two games.
  const kept = rules ? Object.fromEntries(houseRules(rules, offered.presets)) : {};
  const choose = (preset: RuleSettings) => onChoose({ ...preset, ...kept });
  return (
    <div class="presets">
      {PRESETS.map((name) => (
        <button
          key={name}
          type="button"
          class="panel preset"
          aria-pressed={rules && presetOf(rules) === name}
          onClick={() => choose(offered.presets[name])}
        >
          <span class="felt small-split" aria-hidden="true">
            {PICTURES[name].map((group, at) => (
              <span key={group} style={{ flex: group.split(" ").length }}>
                <Cards cards={group.split(" ")} />
                <b>{name === "traditional" ? figure(at + 1) : "?"}</b>
              </span>
            ))}
          </span>
          <b>{say(name)}</b>
          <span class="muted">{say(`${name}.about`)}</span>
        </button>
      ))}
    </div>
  );
}

export function Welcome() {
  const given = offered.rules;
  const choose = (rules: RuleSettings) => {
    preferences.set({ rules });
    go({ view: "rules", first: "1" });
  };
  return (
    <div class="stack wide welcome">
      <Title>{say("question")}</Title>
      <p class="muted">{say("later")}</p>
      {given && (
        <button type="button" class="panel preset" onClick={() => choose(given)}>
          <b>{say("given")}</b>
          <span class="muted">{rulesName(given, offered.presets)}</span>
        </button>
      )}
      <Presets onChoose={choose} />
      <p class="muted">{say("translated")}</p>
    </div>
  );
}

export function Rules({ rules, isFirst }: { rules: RuleSettings; isFirst: boolean }) {
  const table = useReply("table", { rules }).answer;
  const change = (changed: RuleSettings) => preferences.set({ rules: changed });
  return (
    <div class="stack wide">
      {!isFirst && <Title>{say("question")}</Title>}
      {!isFirst && <Presets rules={rules} onChoose={change} />}
      <Title>{say("house")}</Title>
      <p class="muted">{say("houseAbout")}</p>
      <HouseRules rules={rules} onChange={change} />
      {table?.carried_over && <p class="notice">{say("carried")}</p>}
      <div class="pinned">
        <Button look="main" onClick={() => leave({ view: "table" })}>
          {say("done")}
        </Button>
      </div>
    </div>
  );
}

export function Settings({ rules }: { rules: RuleSettings }) {
  const elsewhere = Object.entries(offered.profiles).filter(
    ([name]) => !profilesFor(rules).includes(name),
  );
  return (
    <div class="stack">
      <Title>{say("settings")}</Title>
      <LinkRow
        to={{ view: "rules" }}
        title={say("rules")}
        note={rulesName(rules, offered.presets)}
      />
      <section class="panel stack">
        <OpponentsMenu
          value={opponentsFor(rules)}
          others={profilesFor(rules)}
          onChange={(against) => preferences.set({ against })}
        />
        {elsewhere.map(([name, profile]) => (
          <Button
            key={name}
            onClick={() => preferences.set({ against: name, rules: profile.rules })}
          >
            {say("profile", { name })}
          </Button>
        ))}
      </section>
      <section class="panel stack">
        <Radios<Language>
          label={say("language")}
          value={chosenLanguage()}
          options={[
            ["en", "English"],
            ["bn", "বাংলা"],
          ]}
          onChange={(language) => preferences.set({ language })}
        />
        <Radios<Theme>
          label={say("theme")}
          value={preferences.value.theme}
          options={[
            ["light", say("light")],
            ["dark", say("dark")],
            [null, say("device")],
          ]}
          onChange={(theme) => preferences.set({ theme })}
        />
      </section>
      <LinkRow to={{ view: "thumb" }} title={say("thumb")} />
      <p class="muted">
        {say("kept")} {say("translated")}
      </p>
      <p class="muted">Hazari AI {offered.version}</p>
    </div>
  );
}
