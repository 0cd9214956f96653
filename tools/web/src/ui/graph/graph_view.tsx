// A model's graph, with a search and the details of one node beside it.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { inWorker } from "../../engine/job.ts";
import {
  linked,
  NODES_PER_PART,
  partAt,
  partOf,
  search,
  type LinkedGraph,
} from "../../model/graph.ts";
import { readGraph, type Subject } from "../../model/work.ts";
import { useWords } from "../../text/language.ts";
import { IconButton } from "../controls.tsx";
import { Pending } from "../feedback.tsx";
import { useTask } from "../task.ts";
import { Canvas } from "./canvas.tsx";
import { NodeDetails, NodeLink, type NodeActions } from "./node_details.tsx";

const MOST_LISTED = 50;

function Search({
  graph,
  onSelect,
}: {
  graph: LinkedGraph;
  onSelect: (node: number) => void;
}): VNode {
  const words = useWords().graph;
  const [query, setQuery] = useState("");
  const matches = useMemo(
    () => (query.trim() === "" ? undefined : search(graph, query)),
    [graph, query],
  );
  return (
    <form
      role="search"
      class="graph-search"
      onSubmit={(event) => {
        event.preventDefault();
        if (matches?.[0]) onSelect(matches[0].node);
      }}
    >
      <input
        type="search"
        aria-label={words.search}
        placeholder={words.search}
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <p class="small" role="status">
        {matches &&
          words.found(matches.length) +
            (matches.length > MOST_LISTED ? words.firstOnly(MOST_LISTED) : "")}
      </p>
      <ul class="links">
        {matches?.slice(0, MOST_LISTED).map(({ node, name }) => (
          <NodeLink
            key={node}
            lead={graph.nodes[node]?.title ?? ""}
            name={name}
            onClick={() => onSelect(node)}
          />
        ))}
      </ul>
    </form>
  );
}

function Browser({ graph, cutting, onShowText }: NodeActions & { graph: LinkedGraph }): VNode {
  const words = useWords().graph;
  const [part, setPart] = useState(0);
  const [selected, setSelected] = useState<number>();
  const layout = useTask(
    (job) => inWorker("layout", partOf(graph, part), "drawing", job),
    [graph, part],
  );
  const select = (node: number): void => {
    setSelected(node);
    setPart(partAt(node));
  };
  const total = graph.nodes.length;
  const end = Math.min((part + 1) * NODES_PER_PART, total);
  const cutPoints = cutting ? cutting.cut.input.length + cutting.cut.output.length : 0;
  return (
    <div class="graph">
      <Search graph={graph} onSelect={select} />
      <div class="picture">
        {total > NODES_PER_PART && (
          <div class="toolbar">
            <IconButton
              icon="up"
              label={words.earlier}
              disabled={part === 0}
              onClick={() => setPart(part - 1)}
            />
            <IconButton
              icon="down"
              label={words.later}
              disabled={end === total}
              onClick={() => setPart(part + 1)}
            />
            <span class="small" role="status">
              {words.range(part * NODES_PER_PART + 1, end, total)}
            </span>
          </div>
        )}
        <Pending task={layout} failed={words.failed} />
        {layout.is === "done" && (
          <Canvas
            graph={graph}
            layout={layout.value}
            cut={cutting?.cut}
            selected={selected}
            onSelect={select}
          />
        )}
      </div>
      <section class="node-details stack" aria-label={words.details}>
        {selected === undefined ? (
          <p class="small">{words.hint}</p>
        ) : (
          <NodeDetails
            graph={graph}
            id={selected}
            cutting={cutting}
            onShowText={onShowText}
            onSelect={select}
          />
        )}
        {cutPoints > 0 && (
          <div class="cut-points">
            <span role="status">{words.cutPoints(cutPoints)}</span>
            <button type="button" class="button compact primary" onClick={cutting?.onDone}>
              {words.toConvert}
            </button>
          </div>
        )}
      </section>
    </div>
  );
}

export function GraphView({ subject, ...actions }: NodeActions & { subject: Subject }): VNode {
  const words = useWords().graph;
  const graph = useTask(async (job) => linked(await readGraph(subject, job)), [subject]);
  return graph.is === "done" ? (
    <Browser graph={graph.value} {...actions} />
  ) : (
    <Pending task={graph} failed={words.failed} />
  );
}
