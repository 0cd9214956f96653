// Questions about a model's graph: what is near a node, what has a name, and what to draw.
import type { LayoutRequest, Size } from "../engine/tasks.ts";
import type { Graph, GraphEdge, GraphNode, GraphValue } from "./reports.ts";

/** A larger graph is drawn in parts, in program order, since its layout would take minutes. */
export const NODES_PER_PART = 400;

export interface LinkedGraph extends Graph {
  /** The edges into each node and out of it. */
  incoming: GraphEdge[][];
  outgoing: GraphEdge[][];
}

export function linked(graph: Graph): LinkedGraph {
  const incoming = graph.nodes.map((): GraphEdge[] => []);
  const outgoing = graph.nodes.map((): GraphEdge[] => []);
  // The edge from an op back up to the arguments of its region would only tangle the picture.
  for (const edge of graph.edges.filter(
    ({ from, to, value }) => value !== undefined || from < to,
  )) {
    incoming[edge.to]?.push(edge);
    outgoing[edge.from]?.push(edge);
  }
  return { ...graph, incoming, outgoing };
}

export function labelOf(value: GraphValue): string {
  return value.name ?? value.reference;
}

/** "1x8xf32" reads better as "1×8 f32". */
export function typeOf({ type }: GraphValue): string {
  return type.replace(/^(?:-?\d+x)+/, (sizes) => `${sizes.slice(0, -1).replaceAll("x", "×")} `);
}

export interface Match {
  node: number;
  /** The name that matched, or that of the node's first value. */
  name: string;
}

/** The nodes whose op, values or weights have `query` in their names. Exact matches come first. */
export function search(graph: Graph, query: string): Match[] {
  const wanted = query
    .trim()
    .toLowerCase()
    .replace(/^pd_op\./, "");
  const exact: Match[] = [];
  const partial: Match[] = [];
  graph.nodes.forEach(({ title, values, constants }, node) => {
    const names = [...values, ...constants].flatMap(({ name, reference }) =>
      name === undefined ? [reference] : [name, reference],
    );
    const find = (isMatch: (name: string) => boolean): string | undefined =>
      names.find((name) => isMatch(name.toLowerCase())) ??
      (isMatch(title.toLowerCase()) ? (names[0] ?? "") : undefined);
    const whole = find((name) => name === wanted);
    const name = whole ?? find((other) => other.includes(wanted));
    if (name !== undefined) (whole === undefined ? partial : exact).push({ node, name });
  });
  return [...exact, ...partial];
}

const MOST_COLUMNS = 36;

// A Chinese character takes two columns of a monospaced font.
function columnsOf(text: string): number {
  return text.length + (text.match(/[⺀-\uffff]/g)?.length ?? 0);
}

// The two ends of a name tell more than its middle.
function shortened(text: string): string {
  const columns = columnsOf(text);
  if (columns <= MOST_COLUMNS) return text;
  const kept = Math.floor((MOST_COLUMNS / 2) * (text.length / columns)) - 1;
  return `${text.slice(0, kept)}…${text.slice(-kept)}`;
}

export interface Caption extends Size {
  title: string;
  name: string;
  type: string;
}

/** What a node's box says. The widths are those of the fonts in browsing.css. */
export function captionOf({ title, values }: GraphNode): Caption {
  const [first] = values;
  const more = values.length > 1 ? ` +${values.length - 1}` : "";
  const texts = {
    title: shortened(title),
    name: first ? shortened(labelOf(first)) + more : "",
    type: first ? shortened(typeOf(first)) : "",
  };
  const width = Math.max(
    8 * columnsOf(texts.title),
    6.7 * (columnsOf(texts.name) + 1 + columnsOf(texts.type)),
    56,
  );
  return { ...texts, width: Math.ceil(width) + 24, height: first ? 46 : 30 };
}

/** The nodes of one part, the edges between them, and the regions round them. */
export function partOf(graph: LinkedGraph, part: number): LayoutRequest {
  const start = part * NODES_PER_PART;
  const nodes = graph.nodes.slice(start, start + NODES_PER_PART).map((node, i) => {
    const { width, height } = captionOf(node);
    return { id: start + i, region: node.region, width, height };
  });
  const regions = new Map<number, number | undefined>();
  for (const node of nodes) {
    for (let id = node.region; id !== undefined && !regions.has(id); id = regions.get(id)) {
      regions.set(id, graph.regions[id]?.parent);
    }
  }
  const edges = nodes.flatMap(({ id: to }) => {
    const sources = new Set(graph.incoming[to]?.map(({ from }) => from));
    return [...sources].filter((from) => partAt(from) === part).map((from) => ({ from, to }));
  });
  return { nodes, edges, regions: [...regions].map(([id, parent]) => ({ id, parent })) };
}

export function partAt(node: number): number {
  return Math.floor(node / NODES_PER_PART);
}
