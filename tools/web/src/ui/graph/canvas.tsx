// A laid-out graph that can be scrolled, dragged, zoomed and walked with the arrow keys.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box, Layout, Point } from "../../engine/tasks.ts";
import type { Cut } from "../../model/choices.ts";
import { captionOf, type LinkedGraph } from "../../model/graph.ts";
import { useWords } from "../../text/language.ts";
import { IconButton, useInheritedFocus } from "../controls.tsx";

interface CanvasProps {
  graph: LinkedGraph;
  layout: Layout;
  cut: Cut | undefined;
  selected: number | undefined;
  onSelect: (node: number) => void;
}

const LEAST_ZOOM = 0.05;
const MOST_ZOOM = 2;
const ZOOM_STEP = 1.25;

/** A curve from the first point to the last, which the others bend. */
function curveThrough(points: Point[]): string {
  const parts = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return parts.join("");
}

function NodeBox({
  graph,
  layout,
  cut,
  selected,
  onSelect,
  id,
  box,
}: CanvasProps & { id: number; box: Box }): VNode | null {
  const words = useWords().convert;
  const node = graph.nodes[id];
  if (!node) return null;
  const { title, name, type } = captionOf(node);
  const cutSides = (["input", "output"] as const).filter((side) =>
    node.values.some(({ reference }) => cut?.[side].includes(reference)),
  );
  const middle = box.width / 2;
  // A short dotted line stands for the edges to other parts of the graph.
  const stubs = [
    graph.incoming[id]?.some(({ from }) => !layout.nodes.has(from)) && "M12,0v-14",
    graph.outgoing[id]?.some(({ to }) => !layout.nodes.has(to)) && `M12,${box.height}v14`,
  ];
  return (
    <g
      id={`node-${id}`}
      class={`node ${node.kind}`}
      role="option"
      aria-selected={id === selected}

      transform={`translate(${box.x},${box.y})`}
      onClick={() => onSelect(id)}
    >
      <rect width={box.width} height={box.height} rx="8" />
      <text class="title" x={middle} y="19">
        {title}
      </text>
      <text x={middle} y="36">
        {name} <tspan>{type}</tspan>
      </text>
      <path class="stub" d={stubs.filter(Boolean).join("")} />
      <text class="cut-mark" x={box.width - 4} y={box.height + 13}>
        {cutSides.map((side) => `✂ ${words.cutSides[side]}`).join(" ")}
      </text>
    </g>
  );
}

function Drawing(props: CanvasProps): VNode {
  const { graph, layout, selected } = props;
  return (
    <>
      <g aria-hidden="true">
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0,0.5L8,4L0,7.5z" />
        </marker>
        {[...layout.regions].map(([id, box]) => (
          <g key={id} class="region">
            <rect {...box} rx="12" />
            <text x={box.x + 10} y={box.y + 15}>
              {graph.regions[id]?.title}
            </text>
          </g>
        ))}
        {layout.edges.map(({ from, to, points }) => (
          <path
            key={`${from}-${to}`}
            class={from === selected || to === selected ? "edge near" : "edge"}
            d={curveThrough(points)}
            marker-end="url(#arrow)"
          />
        ))}
      </g>
      {[...layout.nodes].map(([id, box]) => (
        <NodeBox key={id} id={id} box={box} {...props} />
      ))}
    </>
  );
}

/** Up and down follow the edges, and left and right the program's order. */
function nodeAfterKey(graph: LinkedGraph, id: number, key: string): number | undefined {
  const last = graph.nodes.length - 1;
  const moves: Record<string, number> = {
    ArrowUp: graph.incoming[id]?.[0]?.from ?? id,
    ArrowDown: graph.outgoing[id]?.[0]?.to ?? id,
    ArrowLeft: Math.max(id - 1, 0),
    ArrowRight: Math.min(id + 1, last),
    Home: 0,
    End: last,
  };
  return moves[key];
}

export function Canvas(props: CanvasProps): VNode {
  const { graph, layout, selected, onSelect } = props;
  const words = useWords().graph;
  const viewport = useInheritedFocus<HTMLDivElement>();
  const [zoom, setZoom] = useState(1);
  const [first] = layout.nodes.keys();
  const shown = selected !== undefined && layout.nodes.has(selected) ? selected : undefined;

  // The point of the picture that is to stay in the middle of the view.
  const anchor = useRef<Point>(undefined);
  const centreOn = ({ x, y }: Point): void => {
    const view = viewport.current;
    view?.scrollTo(x * zoom - view.clientWidth / 2, y * zoom - view.clientHeight / 2);
  };
  const zoomTo = (wanted: number): void => {
    const view = viewport.current;
    if (!view) return;
    const width = Math.min(view.clientWidth, layout.width * zoom);
    anchor.current = {
      x: (view.scrollLeft + width / 2) / zoom,
      y: (view.scrollTop + view.clientHeight / 2) / zoom,
    };
    setZoom(Math.min(Math.max(wanted, LEAST_ZOOM), MOST_ZOOM));
  };
  useLayoutEffect(() => {
    if (anchor.current) centreOn(anchor.current);
  }, [zoom]);
  useLayoutEffect(() => {
    const view = viewport.current;
    const box = layout.nodes.get(shown ?? first ?? 0);
    if (!view || !box) return;
    const isWithin = (start: number, length: number, scroll: number, room: number): boolean =>
      start * zoom >= scroll && (start + length) * zoom <= scroll + room;
    if (
      isWithin(box.x, box.width, view.scrollLeft, view.clientWidth) &&
      isWithin(box.y, box.height, view.scrollTop, view.clientHeight)
    )
      return;
    centreOn({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
  }, [layout, shown]);

  const fit = (): void => {
    const view = viewport.current;
    if (view)
      zoomTo(Math.min(view.clientWidth / layout.width, view.clientHeight / layout.height, 1));
  };
  return (
    <div class="canvas">
      <div
        ref={viewport}
        class="viewport"
        role="listbox"
        tabIndex={0}
        aria-label={words.label}
        aria-activedescendant={shown === undefined ? undefined : `node-${shown}`}
        onKeyDown={(event) => {
          const next = nodeAfterKey(graph, shown ?? 0, event.key);
          if (next === undefined || first === undefined) return;
          event.preventDefault();
          onSelect(shown === undefined ? first : next);
        }}
        onPointerMove={({ currentTarget, pointerType, buttons, movementX, movementY, target }) => {
          if (pointerType === "mouse" && buttons === 1 && target !== currentTarget)
            currentTarget.scrollBy(-movementX, -movementY);
        }}
        onWheel={(event) => {
          // A touchpad's pinch arrives like this too.
          if (!event.ctrlKey) return;
          event.preventDefault();
          zoomTo(zoom * Math.exp(-event.deltaY / 400));
        }}
      >
        <svg
          role="presentation"
          width={layout.width * zoom}
          height={layout.height * zoom}
          viewBox={`0 0 ${layout.width} ${layout.height}`}
        >
          <Drawing {...props} />
        </svg>
      </div>
      <div class="zoom">
        <IconButton icon="plus" label={words.zoomIn} onClick={() => zoomTo(zoom * ZOOM_STEP)} />
        <IconButton icon="minus" label={words.zoomOut} onClick={() => zoomTo(zoom / ZOOM_STEP)} />
        <button type="button" class="button" onClick={fit}>
          {words.fit}
        </button>
      </div>
    </div>
  );
}
