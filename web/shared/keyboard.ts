// A set of cards is one stop for Tab, and the arrows move within it.
import { useState } from "preact/hooks";

function centre(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The nearest button in the rows above (−1) or below (1). */
function inNextRow(buttons: HTMLElement[], from: HTMLElement, direction: number): number {
  const [x, y] = centre(from);
  const distances = buttons.map(centre).map(([otherX, otherY]) => {
    const down = direction * (otherY - y);
    return down > from.offsetHeight / 2 ? 10 * down + Math.abs(otherX - x) : Infinity;
  });
  const least = Math.min(...distances);
  return least === Infinity ? -1 : distances.indexOf(least);
}

/** `onKeyDown` is for the container, and `stop(index)` gives the attributes of each button. */
export function useArrows(count: number) {
  const [current, setCurrent] = useState(0);
  const onKeyDown = (event: KeyboardEvent) => {
    const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
    const from = event.target as HTMLButtonElement;
    const to = {
      ArrowLeft: buttons.indexOf(from) - 1,
      ArrowRight: buttons.indexOf(from) + 1,
      ArrowUp: inNextRow(buttons, from, -1),
      ArrowDown: inNextRow(buttons, from, 1),
      Home: 0,
      End: buttons.length - 1,
    }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    buttons[to]?.focus();
  };
  const stop = (index: number) => ({
    tabIndex: index === Math.min(current, count - 1) ? 0 : -1,
    onFocus: () => setCurrent(index),
  });
  return { onKeyDown, stop };
}
