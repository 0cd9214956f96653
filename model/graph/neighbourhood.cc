#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "model/graph/graph.h"

namespace pir::model {
namespace {

using Adjacency = std::vector<std::vector<size_t>>;

// Keeps the nodes of `front`, and those up to `depth - 1` steps beyond them.
void Spread(std::vector<size_t> front, const Adjacency& next, size_t depth,
            std::vector<bool>& kept) {
  std::vector<bool> seen(kept.size());
  for (size_t step = 0; step < depth && !front.empty(); ++step) {
    for (const size_t node : std::exchange(front, {})) {
      if (seen[node]) continue;
      seen[node] = kept[node] = true;
      front.insert(front.end(), next[node].begin(), next[node].end());
    }
  }
}

std::vector<bool> NodesNearFocus(const Graph& graph, size_t depth) {
  std::vector<size_t> producers;
  std::vector<size_t> readers;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const GraphNode& node = graph.nodes[i];
    if (std::ranges::any_of(node.values, &GraphValue::is_focus)) producers.push_back(i);
    if (std::ranges::any_of(node.constants, &GraphValue::is_focus, &GraphConstant::value)) {
      readers.push_back(i);
    }
  }
  Adjacency before(graph.nodes.size());
  Adjacency after(graph.nodes.size());
  for (const GraphEdge& edge : graph.edges) {
    before[edge.to].push_back(edge.from);
    after[edge.from].push_back(edge.to);
    if (edge.value && graph.nodes[edge.from].values[*edge.value].is_focus) {
      readers.push_back(edge.to);
    }
  }
  std::vector<bool> kept(graph.nodes.size());
  Spread(producers, before, depth, kept);
  Spread(readers, after, depth, kept);
  return kept;
}

}  // namespace

Graph Neighbourhood(const Graph& graph, size_t depth) {
  const std::vector<bool> kept = NodesNearFocus(graph, depth);
  Graph near{.regions = graph.regions};
  std::vector<size_t> places(kept.size());
  for (size_t i = 0; i < kept.size(); ++i) {
    places[i] = near.nodes.size();
    if (kept[i]) near.nodes.push_back(graph.nodes[i]);
  }
  // A cut must be closed, so the picture names each value that comes in, and counts what goes on.
  std::map<std::pair<size_t, size_t>, size_t> incoming;
  std::map<size_t, size_t> unseen_readers;
  for (const GraphEdge& edge : graph.edges) {
    if (kept[edge.from] && kept[edge.to]) {
      near.edges.push_back({places[edge.from], places[edge.to], edge.value, edge.operand});
    } else if (edge.value && kept[edge.from]) {
      ++unseen_readers[places[edge.from]];
    } else if (edge.value && kept[edge.to]) {
      const GraphNode& from = graph.nodes[edge.from];
      const auto [place, is_new] = incoming.insert({{edge.from, *edge.value}, near.nodes.size()});
      if (is_new) {
        near.nodes.push_back(
            {GraphNode::Kind::kOutside, from.title, {from.values[*edge.value]}, {}, from.region});
      }
      near.edges.push_back({place->second, places[edge.to], 0, edge.operand});
    }
  }
  for (const auto& [node, count] : unseen_readers) {
    near.edges.push_back({node, near.nodes.size()});
    near.nodes.push_back({.kind = GraphNode::Kind::kOutside,
                          .title = fmt::format("{} more use{}", count, count > 1 ? "s" : ""),
                          .region = near.nodes[node].region});
  }
  return near;
}

}  // namespace pir::model
