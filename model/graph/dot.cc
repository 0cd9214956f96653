#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/graph/graph.h"

namespace pir::model {
namespace {

// For an HTML-like label, which Graphviz parses as XML and then searches for escapes such as \N.
// What cannot be printed is spelt as in a message, and a long text is cut short.
std::string LabelText(std::string_view text) {
  const std::string quoted = Quote(text);
  std::string label;
  for (std::string_view rest(quoted.data() + 1, quoted.size() - 2); !rest.empty();) {
    // U+FFFE and U+FFFF are valid in UTF-8, but not in XML.
    const bool is_barred = rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF");
    switch (rest[0]) {
      case '&': label += "&amp;"; break;
      case '<': label += "&lt;"; break;
      case '>': label += "&gt;"; break;
      case '"': label += "&quot;"; break;
      case '\\': label += "\\\\"; break;
      default: label += is_barred ? "\xEF\xBF\xBD" : rest.substr(0, 1);
    }
    rest.remove_prefix(is_barred ? 3 : 1);
  }
  // Graphviz refuses an element without text.
  return label.empty() ? " " : label;
}

std::string ValueLabel(const GraphValue& value) {
  std::string label = LabelText(value.reference);
  if (!value.name.empty()) label += " (" + LabelText(value.name) + ")";
  return value.is_focus ? R"(<font color="#c62828"><b>)" + label + "</b></font>" : label;
}

// A table, since Graphviz sets lines of different sizes too close to each other.
std::string NodeLabel(const GraphNode& node) {
  std::string label = R"(<table border="0" cellspacing="0" cellpadding="1">)";
  const auto add_row = [&](const std::string& row) { label += "<tr><td>" + row + "</td></tr>"; };
  add_row("<b>" + LabelText(node.title) + "</b>");
  for (const auto& [operand, value, elements] : node.constants) {
    add_row(fmt::format(R"(<font point-size="8" color="#666666">{}{}: {} {}</font>)",
                        LabelText(operand), elements.empty() ? "" : " = " + LabelText(elements),
                        ValueLabel(value), LabelText(value.type)));
  }
  for (const GraphValue& value : node.values) {
    add_row(fmt::format(R"({} <font color="#1f5fa8">{}</font>)", ValueLabel(value),
                        LabelText(value.type)));
  }
  return label + "</table>";
}

std::string_view NodeStyle(GraphNode::Kind kind) {
  switch (kind) {
    case GraphNode::Kind::kInput: return R"(, fillcolor="#c8e6c9", penwidth=2)";
    case GraphNode::Kind::kOutput: return R"(, fillcolor="#ffe0b2", penwidth=2)";
    case GraphNode::Kind::kArgument: return R"(, fillcolor="#e8f5e9")";
    case GraphNode::Kind::kOutside: return R"(, style="rounded,dashed")";
    case GraphNode::Kind::kOp: break;
  }
  return "";
}

// What each region holds directly. The top block comes last.
struct Cluster {
  std::vector<size_t> nodes;
  std::vector<size_t> regions;
  bool is_empty() const { return nodes.empty() && regions.empty(); }
};

std::vector<Cluster> ClustersOf(const Graph& graph) {
  const size_t top = graph.regions.size();
  std::vector<Cluster> clusters(top + 1);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    clusters[graph.nodes[i].region.value_or(top)].nodes.push_back(i);
  }
  for (size_t i = top; i-- > 0;) {
    if (clusters[i].is_empty()) continue;
    clusters[graph.regions[i].parent.value_or(top)].regions.push_back(i);
  }
  return clusters;
}

void WriteCluster(const Graph& graph, std::span<const Cluster> clusters, const Cluster& cluster,
                  const std::string& indent, std::string& dot) {
  for (const size_t i : cluster.nodes) {
    const GraphNode& node = graph.nodes[i];
    dot += fmt::format("{}n{} [label=<{}>{}]\n", indent, i, NodeLabel(node), NodeStyle(node.kind));
  }
  for (auto i = cluster.regions.rbegin(); i != cluster.regions.rend(); ++i) {
    dot += fmt::format("{0}subgraph cluster_{1} {{\n{0}  label=<{2}>\n", indent, *i,
                       LabelText(graph.regions[*i].title));
    WriteCluster(graph, clusters, clusters[*i], indent + "  ", dot);
    dot += indent + "}\n";
  }
}

std::string EdgeStyle(const Graph& graph, const GraphEdge& edge) {
  if (!edge.value) {
    // An op stands below its regions, so the edge to an argument leads back up.
    return edge.to < edge.from ? " [style=dashed, constraint=false]" : " [style=dashed]";
  }
  const std::vector<GraphValue>& values = graph.nodes[edge.from].values;
  std::string label = values.size() > 1 ? values[*edge.value].reference : "";
  if (!label.empty() && !edge.operand.empty()) label += " as ";
  label += edge.operand;
  return label.empty() ? "" : " [label=< " + LabelText(label) + ">]";
}

}  // namespace

std::string WriteDot(const Graph& graph) {
  // The two limits keep the layout of a large model from taking minutes.
  std::string dot = R"(digraph program {
  graph [fontname=Helvetica, fontsize=11, labeljust=l, style=rounded, color="#999999", ranksep=0.25, nslimit=2, mclimit=0.5]
  node [fontname=Helvetica, fontsize=11, shape=box, style="rounded,filled", fillcolor="#f5f5f5", height=0.3]
  edge [fontname=Helvetica, fontsize=8, color="#555555", arrowsize=0.6]
)";
  const std::vector<Cluster> clusters = ClustersOf(graph);
  WriteCluster(graph, clusters, clusters.back(), "  ", dot);
  for (const GraphEdge& edge : graph.edges) {
    dot += fmt::format("  n{} -> n{}{}\n", edge.from, edge.to, EdgeStyle(graph, edge));
  }
  return dot + "}\n";
}

}  // namespace pir::model
