// Ops on graphs and trees: messages along edges, and the neighbours of nodes.
#include <algorithm>
#include <cmath>
#include <random>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/offsets.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::graphs {
namespace {

// A row for each node if the op reduces, and else for each edge. The rows of x and y broadcast.
void InferMessages(Query& op) {
  const Sizes x = op.Shape(0, 1);
  Size rows = op.Indices(op.Operand("src_index"), 1, 2)[0];
  if (op.Has("reduce_op")) rows = op.Int("out_size") <= 0 ? x[0] : op.Int("out_size");
  op.Set(Concat({rows}, op.Has("y") ? Broadcast(Part(x, 1), Part(op.Shape(1, 1), 1)) : Part(x, 1)));
}

// An operand as a matrix, whose rows are broadcast to those of the result.
Array<const double> Features(const Call& op, Field field) {
  Dims own = op.Input(field).shape();
  Dims wanted = op.ResultShape();
  wanted[0] = own[0];
  own.insert(own.begin() + 1, wanted.size() - own.size(), 1);
  return AsRows(op.As<double>(op.Broadcasted(op.Input(field).Reshaped(own), wanted)));
}

// A row for each edge. Those of y belong to the edges, or else to their destinations.
Array<double> Messages(const Call& op, bool y_is_by_edge) {
  const auto sources = op.As<int64_t>("src_index");
  const auto destinations = op.As<int64_t>("dst_index");
  const auto x = Features(op, "x");
  const bool has_y = op.Has("y");
  const auto y = has_y ? Features(op, "y") : x;
  const bool adds = op.Text("message_op") == "ADD";
  const Array<double> messages = op.New<double>({sources.size(), x.dim(1)});
  for (int64_t edge = 0; edge < sources.size(); ++edge) {
    for (int64_t i = 0; i < x.dim(1); ++i) {
      const double sent = x(sources[edge], i);
      const double other = has_y ? y(y_is_by_edge ? edge : destinations[edge], i) : 1;
      messages(edge, i) = adds ? sent + other : sent * other;
    }
  }
  return messages;
}

void Send(Call& op) { op.Set(Messages(op, false).Reshaped(op.ResultShape())); }

// A node that receives nothing gets zeros.
void SendAndReceive(Call& op) {
  const Array<double> messages = Messages(op, true);
  const auto destinations = op.As<int64_t>("dst_index");
  const Array<double> out = AsRows(op.New<double>(op.ResultShape()));
  const Array<int64_t> counts = op.New<int64_t>({out.dim(0)});
  const std::string_view reduction = op.Text("reduce_op");
  const bool is_min = reduction == "MIN";
  const bool is_max = reduction == "MAX";
  for (int64_t edge = 0; edge < messages.dim(0); ++edge) {
    const bool is_first = counts[destinations[edge]]++ == 0;
    for (int64_t i = 0; i < out.dim(1); ++i) {
      double& kept = out(destinations[edge], i);
      const double message = messages(edge, i);
      kept = is_first ? message
             : is_min ? std::min(kept, message)
             : is_max ? std::max(kept, message)
                      : kept + message;
    }
  }
  if (reduction == "MEAN") {
    for (int64_t i = 0; i < out.size(); ++i) out[i] /= std::max<int64_t>(counts[i / out.dim(1)], 1);
    op.Set(1, op.Cast(counts.tensor(), DataType::kInt32));
  }
  op.Set(0, out.Reshaped(op.ResultShape()));
}

// Numbers the nodes of x first, and then their neighbours as they come.
void Reindex(Call& op) {
  const auto x = op.As<int64_t>("x");
  const auto neighbours = op.As<int64_t>("neighbors");
  Dims nodes(x.begin(), x.end());
  absl::flat_hash_map<int64_t, int64_t> numbers;
  for (int64_t i = 0; i < x.size(); ++i) numbers[x[i]] = i;
  Dims sources;
  for (const int64_t neighbour : neighbours) {
    const auto [entry, is_new] = numbers.try_emplace(neighbour, std::ssize(nodes));
    if (is_new) nodes.push_back(neighbour);
    sources.push_back(entry->second);
  }
  // With several kinds of edges, the counts go through x once for each.
  const auto counts = op.As<int64_t>("count");
  const Array<int64_t> destinations = op.New<int64_t>({neighbours.size()});
  int64_t edge = 0;
  for (int64_t i = 0; i < counts.size(); ++i) {
    for (int64_t k = 0; k < counts[i]; ++k)
      destinations[edge++] = numbers[x[i % std::max<int64_t>(x.size(), 1)]];
  }
  op.Set(0, Collected(op, op.ResultDtype(), sources));
  op.Set(1, destinations);
  op.Set(2, Collected(op, op.ResultDtype(), nodes));
}

// Draws without replacement, by weight if the edges have any. Few enough edges stay in order.
Dims SampledEdges(const Call& op, Rows edges, const Array<const double>& weights) {
  const int64_t wanted = op.Int("sample_size");
  const bool takes_all = wanted < 0 || wanted >= edges.size();
  std::exponential_distribution<double> draw;
  std::vector<std::pair<double, int64_t>> race;
  for (int64_t edge = edges.first; edge < edges.end; ++edge)
    race.emplace_back(takes_all ? 0 : weights[edge] / draw(op.machine().random), edge);
  std::ranges::stable_sort(race, IsHigher, &std::pair<double, int64_t>::first);
  Dims chosen;
  for (int64_t i = 0; i < (takes_all ? edges.size() : wanted); ++i)
    chosen.push_back(race[i].second);
  return chosen;
}

// `colptr` says where the neighbours of each node start in `row`.
void SampleNeighbours(Call& op) {
  const auto neighbours = op.As<int64_t>("row");
  const auto starts = op.As<int64_t>("colptr");
  const Array<const double> weights =
      op.Has("edge_weight") ? op.As<double>("edge_weight") : op.New<double>({neighbours.size()}, 1);
  const auto edge_ids = op.Flag("return_eids") ? op.As<int64_t>("eids") : neighbours;
  Dims found;
  Dims counts;
  Dims ids;
  for (const int64_t node : op.As<int64_t>(op.OneOf({"x", "input_nodes"}))) {
    const int64_t end = Checked(starts[node + 1], neighbours.size() + 1);
    const Dims edges = SampledEdges(op, {Checked(starts[node], end + 1), end}, weights);
    counts.push_back(std::ssize(edges));
    for (const int64_t edge : edges) {
      found.push_back(neighbours[edge]);
      ids.push_back(edge_ids[edge]);
    }
  }
  op.Set(0, Collected(op, op.ResultDtype(), found));
  op.Set(1, Collected(op, DataType::kInt32, counts));
  if (op.Flag("return_eids")) op.Set(2, Collected(op, op.ResultDtype(), ids));
}

// A row of the tree holds a node's item, its layer, its parent and its children. Node 0 is padding.
void TreeChildren(Call& op) {
  constexpr int64_t kFirstChild = 3;
  const auto nodes = op.As<int64_t>("x");
  const auto tree = op.As<int64_t>("tree_info");
  const Array<int64_t> children = op.New<int64_t>(op.ResultShape());
  const Array<int64_t> is_leaf = op.New<int64_t>(children.shape());
  for (int64_t i = 0; i < children.size(); ++i) {
    const int64_t node = nodes[i / children.dim(-1)];
    if (node == 0 || tree(node, kFirstChild) == 0) continue;
    children[i] = tree(node, kFirstChild + i % children.dim(-1));
    is_leaf[i] = tree(children[i], 0) != 0 ? 1 : 0;
  }
  op.Set(0, children);
  op.Set(1, is_leaf);
}

constexpr TypeFunction kTypeRules[] = {{"messages", InferMessages}};

constexpr Kernel kKernels[] = {
    {"graph_sample_neighbors weighted_sample_neighbors", SampleNeighbours},
    {"reindex_graph", Reindex},
    {"send_u_recv send_ue_recv", SendAndReceive},
    {"send_uv", Send},
    {"tdm_child", TreeChildren},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::graphs
