// Places the nodes of a graph from top to bottom, with a frame round each region.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Box } from "../engine/tasks.ts";
import { answer } from "./answer.ts";

answer<"layout">(({ nodes, regions, edges }) => {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: regions.length > 0 });
  graph.setGraph({
    nodesep: 24,
    edgesep: 12,
    ranksep: regions.length > 0 ? 40 : 30,
    marginx: 24,
    marginy: 24,
  });
  for (const { id } of regions) graph.setNode(`r${id}`, { width: 0, height: 0 });
  for (const { id, parent } of regions) {
    if (parent !== undefined) graph.setParent(`r${id}`, `r${parent}`);
  }
  for (const { id, region, width, height } of nodes) {
    graph.setNode(`n${id}`, { width, height });
    if (region !== undefined) graph.setParent(`n${id}`, `r${region}`);
  }
  for (const { from, to } of edges) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);

  const boxOf = (key: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(key);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: new Map(nodes.map(({ id }) => [id, boxOf(`n${id}`)])),
    regions: new Map(regions.map(({ id }) => [id, boxOf(`r${id}`)])),
    edges: edges.map((edge) => ({
      ...edge,
      points: graph.edge(`n${edge.from}`, `n${edge.to}`).points ?? [],
    })),
  };
});
