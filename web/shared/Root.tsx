// What the app and the notebook's explorer both stand in: the styles, the engine and the guard.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Asker, Asking } from "./asking.ts";
import { doubleTapGuard } from "./taps.ts";
import "./theme.css";
import "./controls.css";
import "./cards.css";
import "./explorer.css";

export function Root({ asker, children }: { asker: Asker; children: ComponentChildren }) {
  const [guard] = useState(doubleTapGuard);
  // Titles take the focus only once a person has used the page, and not as it opens.
  const [isUsed, setUsed] = useState(false);
  const onClick = (event: MouseEvent) => {
    setUsed(true);
    guard(event);
  };
  return (
    <div
      class="hazari"
      data-used={isUsed || undefined}
      onClickCapture={onClick}
      onKeyDownCapture={() => setUsed(true)}
    >
      <Asking.Provider value={asker}>{children}</Asking.Provider>
    </div>
  );
}
