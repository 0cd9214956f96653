// A program as a picture shows it, in plain data. Texts are the model's own bytes, not escaped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <pirkit/model/graph.h>

namespace pir::model {

struct GraphValue {
  /// What `extract` takes for it: a name, `output:NAME` or `%12`. It is short and printable. Empty
  /// for the few values that have none, such as the arguments of a region.
  std::string reference;
  /// Its name in the model, if it has one that cannot serve as the reference.
  std::string name = {};
  /// "1x3x224x224xf32" for a dense tensor, and else as the program's text has it.
  std::string type = {};
  /// Whether it is the value that the neighbourhood is drawn around.
  bool is_focus = false;
};

/// A weight or a constant, which is shown inside each op that reads it.
struct GraphConstant {
  /// The operand's name in the op's spec, or its position.
  std::string operand;
  GraphValue value;
  /// Its first few elements. Empty for a weight.
  std::string elements = {};
};

struct GraphNode {
  enum class Kind : uint8_t {
    kOp,
    kInput,
    kOutput,
    kArgument,  ///< Of a region.
    kOutside,   ///< Stands for what a neighbourhood leaves out.
  };
  Kind kind = Kind::kOp;
  /// The op's name, without "pd_op.".
  std::string title;
  /// What it gives. An output shows what it takes.
  std::vector<GraphValue> values = {};
  std::vector<GraphConstant> constants = {};
  /// The innermost region that holds it. None in the top block.
  std::optional<size_t> region = {};
};

struct GraphEdge {
  size_t from = 0;
  size_t to = 0;
  /// Which of the values of `from` it carries. None joins an op to an argument or to the end of one
  /// of its regions.
  std::optional<size_t> value = {};
  /// The operand's name or position, if `to` has several edges.
  std::string operand = {};
};

struct GraphRegion {
  /// Such as "if: then" or "while: body".
  std::string title;
  /// It comes earlier in the list.
  std::optional<size_t> parent = {};
};

/// The members refer to each other by position. Nodes are in program order.
struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphRegion> regions;
};

/// Throws `Error` if `options` name no value.
Graph DescribeGraph(const Model& model, const GraphOptions& options = {});

/// The nodes up to `depth` edges before and after the values in focus.
Graph Neighbourhood(const Graph& graph, size_t depth);

std::string WriteDot(const Graph& graph);

/// What `pirkit graph --json` prints.
std::string WriteGraphJson(const Graph& graph);

enum class PictureFormat : uint8_t { kDot, kSvg };
/// By the extension. Throws `Error` for any other.
PictureFormat PictureFormatOf(const std::filesystem::path& path);

}  // namespace pir::model
