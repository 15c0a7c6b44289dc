// The second tap of a double tap lands on whatever the first one put there, so it is dropped.

const SOON = 450; // milliseconds
const NEAR = 40; // pixels

/** Returns a listener for clicks, to be added in the capturing phase. */
export function doubleTapGuard(): (event: MouseEvent) => void {
  let last: { time: number; x: number; y: number; control: Element | null } | undefined;
  return (event) => {
    const { clientX: x, clientY: y, timeStamp: time, detail } = event;
    const target = event.target as Element;
    // A key makes a click with no detail.
    if (detail === 0) return;
    if (last && (time - last.time >= SOON || Math.hypot(x - last.x, y - last.y) >= NEAR)) {
      last = undefined;
    }
    // A label hands its own click on to its input, which is no second tap.
    if (target.matches("input")) return;
    const control = target.closest("button, a, summary, label");
    if (last) {
      const isStillThere = last.control?.contains(document.elementFromPoint(last.x, last.y));
      const isNeighbour = isStillThere && control !== last.control;
      if (!isNeighbour && !control?.matches("[data-repeats]")) {
        event.preventDefault();
        event.stopPropagation();
        return;
      }
    }
    last = { time, x, y, control };
  };
}
