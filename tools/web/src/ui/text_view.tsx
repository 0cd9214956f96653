// What `pirkit print` shows, with a search. Only the lines in view are in the document.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { linesMatching, listingOf, patternOf, type Line } from "../model/listing.ts";
import { readNames, readText, type Subject } from "../model/work.ts";
import { useWords } from "../text/language.ts";
import { IconButton } from "./controls.tsx";
import { Pending } from "./feedback.tsx";
import { useTask } from "./task.ts";

const LINE_HEIGHT = 22;
// Enough for the tallest view, and for some scrolling either way.
const LINES_ABOVE = 40;
const LINES_DRAWN = 160;
// A line with a large constant may have megabytes.
const LONGEST_LINE = 5000;

function Marked({ text, pattern }: { text: string; pattern: RegExp | undefined }): VNode {
  const shown = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
  const pieces = pattern ? shown.split(pattern) : [shown];
  return <>{pieces.map((piece, i) => (i % 2 === 1 ? <mark key={i}>{piece}</mark> : piece))}</>;
}

interface QueryProps {
  query: string;
  onQuery: (query: string) => void;
}

function Listing({ lines, query, onQuery }: QueryProps & { lines: Line[] }): VNode {
  const words = useWords();
  const viewport = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);

  const [position, setPosition] = useState(0);
  const pattern = useMemo(() => (query === "" ? undefined : patternOf(query)), [query]);
  const matches = useMemo(() => (pattern ? linesMatching(lines, pattern) : []), [lines, pattern]);
  useLayoutEffect(() => setPosition(0), [query]);
  const current = matches[position];
  const move = (step: number): void =>
    setPosition((position + step + matches.length) % Math.max(matches.length, 1));

  const first = Math.max(top - LINES_ABOVE, 0);
  const isDrawn = current !== undefined && current >= first && current < first + LINES_DRAWN;
  useLayoutEffect(() => {
    const view = viewport.current;
    if (view && current !== undefined)
      view.scrollTop = current * LINE_HEIGHT - view.clientHeight / 3;
  }, [current, pattern]);
  useLayoutEffect(() => {
    const view = viewport.current;
    const mark = view?.querySelector<HTMLElement>(".current mark");
    if (view && mark)
      view.scrollLeft =
        mark.offsetLeft + mark.offsetWidth > view.clientWidth
          ? mark.offsetLeft - view.clientWidth / 3
          : 0;
  }, [current, pattern, isDrawn]);

  const found =
    matches.length > 0 ? words.text.position(position + 1, matches.length) : words.graph.found(0);
  return (
    <div class="listing">
      <div class="toolbar" role="search">
        <input
          type="search"
          aria-label={words.text.search}
          placeholder={words.text.search}
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => onQuery(currentTarget.value)}
          onKeyDown={({ key, shiftKey, isComposing }) => {
            if (key === "Enter" && !isComposing) move(shiftKey ? -1 : 1);
          }}
        />
        <IconButton
          icon="up"
          label={words.text.previous}
          disabled={matches.length === 0}
          onClick={() => move(-1)}
        />
        <IconButton
          icon="down"
          label={words.text.next}
          disabled={matches.length === 0}
          onClick={() => move(1)}
        />
        <span class="small" role="status">
          {pattern ? found : words.text.lines(lines.length)}
        </span>
      </div>
      <div
        ref={viewport}
        class="viewport"
        role="region"
        aria-label={words.text.label}
        tabIndex={0}
        onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / LINE_HEIGHT))}
      >
        <div
          class="lines"
          lang="en"
          style={{
            height: `${lines.length * LINE_HEIGHT}px`,
            paddingTop: `${first * LINE_HEIGHT}px`,
            lineHeight: `${LINE_HEIGHT}px`,
          }}
        >
          {lines.slice(first, first + LINES_DRAWN).map(({ text, names }, i) => (
            <div key={first + i} class={first + i === current ? "line current" : "line"}>
              <span class="line-number">{first + i + 1}</span>
              <span class="line-names" title={names}>
                <Marked text={names} pattern={pattern} />
              </span>
              <code>
                <Marked text={text} pattern={pattern} />
              </code>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

export function TextView({ subject, ...search }: QueryProps & { subject: Subject }): VNode {
  const words = useWords().text;
  const lines = useTask(
    async (job) => listingOf(await readText(subject, job), await readNames(subject, job)),
    [subject],
  );
  return lines.is === "done" ? (
    <Listing lines={lines.value} {...search} />
  ) : (
    <Pending task={lines} failed={words.failed} />
  );
}
