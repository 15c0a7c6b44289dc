// Small parts that several screens use.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Settings, Standing } from "../engine/types.ts";
import { Button, Icon } from "../shared/controls.tsx";
import { catalogue, figure } from "../shared/language.ts";
import { rulesName } from "../shared/rules.ts";
import { type Fields, go, hashOf } from "./address.ts";
import { offered } from "./engine.ts";

const say = catalogue({
  cancel: ["Keep it", "থাক"],
  totals: ["Totals, to {target}", "মোট পয়েন্ট, লক্ষ্য {target}"],
  side: ["{one} & {other}", "{one} ও {other}"],
  otherRules: [
    "This began under other rules than your table's: {rules}.",
    "এটি আপনার টেবিলের চেয়ে আলাদা নিয়মে শুরু হয়েছিল: {rules}।",
  ],
});

interface LinkProps {
  to: Fields;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

export function Link({ to, isCurrent, children, ...attributes }: LinkProps) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (hashOf(to) !== location.hash) go(to);
  };
  return (
    <a href={hashOf(to)} aria-current={isCurrent && "page"} onClick={follow} {...attributes}>
      {children}
    </a>
  );
}

/** A row that leads to another screen. */
export function LinkRow({ to, title, note }: { to: Fields; title: string; note?: string }) {
  return (
    <Link to={to} class="panel link-row">
      <span>
        {title}
        {note && <small>{note}</small>}
      </span>
      <Icon name="next" />
    </Link>
  );
}

/** A button for what cannot be taken back. A second tap on the same spot calls it off. */
export function Confirmed(props: { label: string; question: string; onConfirm: () => void }) {
  const [isAsking, setAsking] = useState(false);
  const confirm = () => {
    setAsking(false);
    props.onConfirm();
  };
  return (
    <>
      <Button look="quiet" onClick={() => setAsking(!isAsking)}>
        {isAsking ? say("cancel") : props.label}
      </Button>
      {isAsking && (
        <div class="panel stack" role="alert" ref={reveal}>
          <p>{props.question}</p>
          <Button look="danger" onClick={confirm}>
            {props.label}
          </Button>
        </div>
      )}
    </>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function OtherRules({ rules, children }: { rules: Settings; children?: ComponentChildren }) {
  return (
    <div class="notice">
      <p>{say("otherRules", { rules: rulesName(rules, offered.presets) })}</p>
      {children}
    </div>
  );
}

export const sideName = ([one, other]: number[], names: string[]): string =>
  other === undefined ? names[one] : say("side", { one: names[one], other: names[other] });

/** Each side's total, with its way to the target. */
export function Totals(props: { standing: Standing; names: string[]; target: number }) {
  const { standing, names, target } = props;
  const highest = Math.max(...standing.side_totals);
  return (
    <ul class="totals" aria-label={say("totals", { target })}>
      {standing.sides.map((seats, side) => {
        const total = standing.side_totals[side];
        return (
          <li key={seats[0]} class={total === highest && total > 0 ? "ahead" : ""}>
            <bdi>{sideName(seats, names)}</bdi>
            <b>{figure(total)}</b>
            <span class="meter">
              <span style={{ width: `${Math.min(Math.max((100 * total) / target, 0), 100)}%` }} />
            </span>
          </li>
        );
      })}
    </ul>
  );
}
