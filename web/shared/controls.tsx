// Buttons, menus and folds.
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

const ICONS = {
  advice: "M9 18h6m-5 3h4M12 3a6 6 0 0 0-3.5 10.9V15h7v-1.1A6 6 0 0 0 12 3z",
  play: "M10 3h9a1 1 0 0 1 1 1v14a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1zM6 6 3 7l3 14 4-1",
  score: "M5 3h14v18H5zM5 8h14M12 8v13M8 12h1m-1 4h1m6-4h1m-1 4h1",
  drills: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 4.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm0 4v1",
  table: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  shuffle: "M3 7h4l10 10h4M3 17h4L17 7h4m-3-3 3 3-3 3m0 4 3 3-3 3",
  edit: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  save: "M12 3v12m-4-4 4 4 4-4M5 17v3h14v-3",
  add: "M12 5v14M5 12h14",
  clear: "m6 6 12 12M18 6 6 18",
  next: "M5 12h14m-6-6 6 6-6 6",
  sort: "M4 6h16M4 12h11M4 18h6",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 3 5m10-5h3c0 3-1 5-3 5m-5 4v5m-4 0h8",
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  children: ComponentChildren;
  onClick: () => unknown;
  icon?: IconName;
  look?: "main" | "plain" | "quiet" | "danger";
  /** It then does nothing, but keeps the focus. */
  isOff?: boolean;
  /** Whether two quick taps are both meant. */
  repeats?: boolean;
}

export function Button({ children, onClick, icon, look = "plain", isOff, repeats }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-disabled={isOff}
      data-repeats={repeats}
      onClick={() => isOff || onClick()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: [Value, string][];
  onChange: (value: Value) => void;
}

export function Menu<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={options.findIndex(([each]) => each === value)}
        onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
      >
        {options.map(([, text], at) => (
          <option key={text} value={at}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Radios<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <fieldset class="radios">
      <legend>{label}</legend>
      <div>
        {options.map(([each, text]) => (
          <label key={text} class="option">
            <input
              type="radio"
              name={name}
              checked={each === value}
              onChange={() => onChange(each)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Switch({ label, value, onChange }: Omit<ChoiceProps<boolean>, "options">) {
  return (
    <label class="switch">
      <span>{label}</span>
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
    </label>
  );
}

export function Fold(props: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <details class="panel fold">
      <summary>
        <span>
          {props.title}
          {props.note && <small>{props.note}</small>}
        </span>
      </summary>
      <div class="stack">{props.children}</div>
    </details>
  );
}

/** Something went wrong. It scrolls itself into view, so that it cannot be missed. */
export function Problem({ children }: { children?: string | false }) {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => element.current?.scrollIntoView({ block: "nearest" }), [children]);
  return children ? (
    <p ref={element} class="problem" role="alert">
      {children}
    </p>
  ) : null;
}

/** The title of a step. It takes the focus when the control that led to it has gone. */
export function Title({ children }: { children: string }) {
  const element = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    const isLost = document.activeElement === document.body;
    if (isLost && element.current?.closest("[data-used]")) {
      element.current.focus({ preventScroll: true });
      element.current.scrollIntoView({ block: "nearest" });
    }
  }, [children]);
  return (
    <h2 ref={element} tabIndex={-1}>
      {children}
    </h2>
  );
}
