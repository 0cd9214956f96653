import type { VNode } from "preact";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";

const STROKES = {
  good: `${RING}M8 12.5l2.7 2.7L16 9.5`,
  bad: `${RING}M9 9l6 6M15 9l-6 6`,
  change: `${RING}M8 12h8M13 8.8l3.2 3.2l-3.2 3.2`,
  warning: "M12 4L2.8 20h18.4zM12 10v4.5M12 17.3v.1",
  open: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM12 10.5v5.5M9.5 13.7L12 16.2l2.5-2.5",
  download: "M12 4v11M7.5 10.8L12 15.3l4.5-4.5M5 19.5h14",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  close: "M7 7l10 10M17 7L7 17",
  up: "M6 15l6-6l6 6",
  down: "M6 9l6 6l6-6",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
};

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}
