// What one node reads and gives, with links to its neighbours and buttons to cut there.
import type { VNode } from "preact";
import { toggled, type Cut } from "../../model/choices.ts";
import { labelOf, typeOf, type LinkedGraph } from "../../model/graph.ts";
import type { GraphEdge, GraphValue } from "../../model/reports.ts";
import { useWords } from "../../text/language.ts";

interface Cutting {
  cut: Cut;
  onCut: (cut: Cut) => void;
  onDone: () => void;
}

export interface NodeActions {
  /** Without it, the graph offers no cut. */
  cutting: Cutting | undefined;
  onShowText: (query: string) => void;
}

const MOST_LINKS = 40;

export function NodeLink({
  lead,
  name,
  onClick,
}: {
  lead: string;
  name: string;
  onClick: () => void;
}): VNode {
  return (
    <li>
      <button type="button" onClick={onClick}>
        <strong>{lead}</strong> <span class="name">{name}</span>
      </button>
    </li>
  );
}

function Value({ value, cutting }: { value: GraphValue; cutting: Cutting | undefined }): VNode {
  const words = useWords().graph;
  return (
    <li class="value">
      <span class="name">{labelOf(value)}</span> <span class="type">{typeOf(value)}</span>
      {cutting && value.reference !== "" && (
        <div class="row" role="group" aria-label={labelOf(value)}>
          {(["input", "output"] as const).map((side) => (
            <button
              key={side}
              type="button"
              class="button compact"
              aria-pressed={cutting.cut[side].includes(value.reference)}
              onClick={() => cutting.onCut(toggled(cutting.cut, side, value.reference))}
            >
              {words.cutHere[side]}
            </button>
          ))}
        </div>
      )}
    </li>
  );
}

function Group({ title, items }: { title: string; items: VNode[] }): VNode | null {
  const words = useWords().graph;
  if (items.length === 0) return null;
  return (
    <div>
      <h3 class="label">{title}</h3>
      <ul class="links">
        {items.slice(0, MOST_LINKS)}
        {items.length > MOST_LINKS && (
          <li class="value small">{words.andMore(items.length - MOST_LINKS)}</li>
        )}
      </ul>
    </div>
  );
}

interface NodeDetailsProps extends NodeActions {
  graph: LinkedGraph;
  id: number;
  onSelect: (node: number) => void;
}

export function NodeDetails({
  graph,
  id,
  cutting,
  onShowText,
  onSelect,
}: NodeDetailsProps): VNode | null {
  const words = useWords().graph;
  const node = graph.nodes[id];
  if (!node) return null;
  const region = node.region === undefined ? undefined : graph.regions[node.region];
  // The text has the op's attributes, and knows a value by its number or its bare name.
  const query = node.values[0]?.reference.replace(/^(input|output|parameter|variable):/, "") ?? "";
  const link = (edge: GraphEdge, other: number, i: number): VNode => {
    const value = graph.nodes[other]?.values[other === edge.from ? (edge.value ?? 0) : 0];
    return (
      <NodeLink
        key={i}
        lead={graph.nodes[other]?.title ?? ""}
        name={value ? labelOf(value) : ""}
        onClick={() => onSelect(other)}
      />
    );
  };
  const constants = node.constants.map((constant) => (
    <li key={constant.operand} class="value">
      <strong>{constant.operand}</strong>{" "}
      <span class="name">{constant.elements ?? labelOf(constant)}</span>{" "}
      <span class="type">{typeOf(constant)}</span>
    </li>
  ));
  return (
    <>
      <div class="node-head">
        <h2>{node.title}</h2>{" "}
        {query !== "" && (
          <button type="button" class="link small" onClick={() => onShowText(query)}>
            {words.showText}
          </button>
        )}
      </div>
      {region && <p class="small">{words.inRegion(region.title)}</p>}
      <Group
        title={words.gives}
        items={node.values.map((value, i) => (
          <Value key={i} value={value} cutting={region ? undefined : cutting} />
        ))}
      />
      <Group
        title={words.reads}
        items={[
          ...(graph.incoming[id] ?? []).map((edge, i) => link(edge, edge.from, i)),
          ...constants,
        ]}
      />
      <Group
        title={words.readBy}
        items={(graph.outgoing[id] ?? []).map((edge, i) => link(edge, edge.to, i))}
      />
    </>
  );
}
