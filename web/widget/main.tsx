// The explorer in a notebook. It asks the Python kernel, so that it can serve a user's strategies.
import { render } from "preact";
import { useState } from "preact/hooks";
import type { Settings } from "../engine/types.ts";
import { Asker, type Reply } from "../shared/asking.ts";
import { Button, Fold, Menu, Problem } from "../shared/controls.tsx";
import { Explorer } from "../shared/Explorer.tsx";
import { HouseRules } from "../shared/HouseRules.tsx";
import { OpponentsMenu, opponentsName, SeatMenu } from "../shared/opponents.tsx";
import type { Held } from "../shared/Picker.tsx";
import { Root } from "../shared/Root.tsx";
import { houseRules, type Presets, presetOf, rulesName } from "../shared/rules.ts";
import "./widget.css";

const SILENCE = 8000; // milliseconds without a word from the kernel, after which it is doubted
const SILENT =
  "The kernel does not answer. If it is busy, wait. If it was restarted, run the notebook " +
  "again from its first cell down to this one.";

/** What the widget shows. Python reads it to give `explorer.advice`. */
type Shown = Held & { rules: Settings; against: string; seat: number | null };
type Message = { id: string; news?: string } & Reply<unknown>;

/** The part of anywidget's model that is used here. */
interface Model {
  get(name: "_shown"): Shown;
  get(name: "_menus"): { presets: Presets; against: string[] };
  set(name: "_shown", value: Shown): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: (message: Message) => void): void;
  off(event: string, listener: (message: Message) => void): void;
}

function Widget({ model, news }: { model: Model; news: string }) {
  const [typed, setTyped] = useState("");
  // Python may train for new rules, so it gets them only when they are complete.
  const [edited, setEdited] = useState<Settings | null>(null);
  const { presets, against: others } = model.get("_menus");
  const { rules, against, seat, ...held } = model.get("_shown");
  const change = (fields: Partial<Shown>) => {
    model.set("_shown", { ...model.get("_shown"), ...fields });
    model.save_changes();
  };
  const setRules = (chosen: Settings) => {
    setEdited(null);
    change({ rules: chosen });
  };
  const kept = Object.fromEntries(houseRules(rules, presets));
  return (
    <div class="stack">
      <Fold
        title="Rules and opponents"
        note={`${rulesName(rules, presets)} · ${opponentsName(against)}`}
      >
        <Menu
          label="Rules"
          value={presetOf(rules)}
          options={Object.keys(presets).map((name) => [name, rulesName(presets[name], presets)])}
          onChange={(name) => setRules({ ...presets[name], ...kept })}
        />
        <OpponentsMenu
          value={against}
          others={others}
          onChange={(name) => change({ against: name })}
        />
        <SeatMenu value={seat} onChange={(place) => change({ seat: place })} />
        <Fold title="House rules">
          <HouseRules rules={edited ?? rules} onChange={setEdited} />
          <Button look="main" isOff={!edited} onClick={() => setRules(edited ?? rules)}>
            Use these rules
          </Button>
        </Fold>
      </Fold>
      {news === SILENT ? <Problem>{news}</Problem> : news && <p class="notice">{news}</p>}
      <Explorer
        held={held}
        situation={{ rules, against, seat }}
        onChange={(hand) => change({ isPicking: false, ...hand })}
        typed={typed}
        onType={setTyped}
      />
    </div>
  );
}

function show({ model, el }: { model: Model; el: HTMLElement }) {
  let news = "";
  let timer: ReturnType<typeof setTimeout>;
  let awaited = { id: "", take: (_: Reply<unknown>) => {} };

  const draw = () =>
    render(
      <Root asker={asker}>
        <Widget model={model} news={news} />
      </Root>,
      el,
    );
  const tell = (text: string) => {
    clearTimeout(timer);
    news = text;
    draw();
  };
  // Every view of the widget hears every answer, so each question has an id of its own.
  const asker = new Asker(
    (name, body) =>
      new Promise((take) => {
        awaited = { id: `${Math.random()}`, take };
        timer = setTimeout(tell, SILENCE, SILENT);
        model.send({ id: awaited.id, name, body });
      }),
  );
  const hear = ({ id, news = "", ...reply }: Message) => {
    if (id !== awaited.id) return;
    tell(news);
    if (!news) awaited.take(reply);
  };
  const listeners = Object.entries({
    "change:_shown": draw,
    "msg:custom": hear,
    // JupyterLab says this when the kernel restarts. Other notebooks leave it to the timer.
    comm_live_update: () => tell(SILENT),
  });
  for (const [event, listener] of listeners) model.on(event, listener);

  el.classList.add("hazari-widget", "mathjax_ignore");
  // Without these, JupyterLab takes the arrows, Enter and letters as commands for its cells.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => event.stopPropagation());
  draw();
  return () => {
    clearTimeout(timer);
    for (const [event, listener] of listeners) model.off(event, listener);
    render(null, el);
  };
}

export default { render: show };
