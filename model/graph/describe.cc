#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/edit.h>

#include "ir/base/strings.h"
#include "ir/core/structure.h"
#include "ir/spec/program_specs.h"
#include "model/graph/graph.h"
#include "model/origin.h"

namespace pir::model {
namespace {

// Whether a name can be read off the picture, and typed into a list of names.
bool CanBeTyped(std::string_view name) {
  constexpr size_t kLongest = 100;
  const auto is_awkward = [](unsigned char c) { return c < ' ' || c == 0x7F || c == ','; };
  return !name.empty() && name.size() <= kLongest && Trim(name) == name && IsUtf8(name) &&
         std::ranges::none_of(name, is_awkward);
}

std::string TypeText(Type type) {
  std::string text = ToString(type);
  constexpr std::string_view kOpening = "tensor<";
  if (!type.is(TypeKind::kTensor) || !text.starts_with(kOpening)) return text;
  return text.substr(kOpening.size(), text.size() - kOpening.size() - 1);
}

std::string ElementsText(Attribute elements) {
  constexpr size_t kMostShown = 8;
  if (elements.is_integer()) return std::to_string(elements.as_int());
  if (elements.is_real()) return fmt::format("{:g}", elements.as_double());
  if (!elements.is(AttrKind::kArray)) return ToString(elements);
  const std::span<const Attribute> items = elements.as_array();
  std::string text = "[";
  for (size_t i = 0; i < std::min(items.size(), kMostShown); ++i) {
    text += (i > 0 ? ", " : "") + ElementsText(items[i]);
  }
  return text + (items.size() > kMostShown ? ", ...]" : "]");
}

std::string TitleOf(const Operation& op) {
  constexpr std::string_view kDialect = "pd_op.";
  return std::string(op.name().substr(op.name().starts_with(kDialect) ? kDialect.size() : 0));
}

std::string RegionTitle(const Operation& op, size_t index) {
  if (op.name() == structure::kIf) return index == 0 ? "if: then" : "if: else";
  if (op.num_regions() == 1) return TitleOf(op) + ": body";
  return fmt::format("{}: region {}", TitleOf(op), index);
}

// For each value, the best reference that means it and no other, on either side of a cut.
class References {
 public:
  References(const Model& model, const std::string& focus) : table_(NamesOf(model)) {
    for (const NamedValue& entry : table_.entries()) {
      if (!entry.value) continue;
      entries_[entry.value].push_back(&entry);
      Meanings& meanings = meanings_[entry.name];
      meanings.by_role[static_cast<size_t>(entry.role)].push_back(entry.value);
    }
    if (focus.empty()) return;
    for (const NamedValue& entry : table_.Find(focus)) focus_.insert(entry.value);
  }

  bool IsFocus(Value value) const { return focus_.contains(value); }

  // With `namer`, only the name which that op gives will do.
  GraphValue Describe(Value value, const Operation* namer = nullptr) const {
    GraphValue shown{.type = TypeText(value.type()), .is_focus = IsFocus(value)};
    const auto found = entries_.find(value);
    if (found != entries_.end()) {
      for (const NamedValue* entry : found->second) {
        if (namer != nullptr && entry->op != namer) continue;
        shown.reference = ByName(*entry);
        shown.name = shown.reference.empty() ? entry->name : "";
        if (!shown.reference.empty()) return shown;
      }
    }
    if (const std::optional<size_t> number = table_.NumberOf(value)) {
      shown.reference = fmt::format("%{}", *number);
      // A name such as "%12" hides the number, but leading zeros still reach it.
      while (meanings_.contains(shown.reference)) shown.reference.insert(1, "0");
    }
    return shown;
  }

 private:
  struct Meanings {
    std::vector<Value> by_role[4];
  };

  // Empty if the name would mean another value.
  std::string ByName(const NamedValue& entry) const {
    if (!CanBeTyped(entry.name)) return {};
    const Meanings& meanings = meanings_.at(entry.name);
    const std::vector<Value>& peers = meanings.by_role[static_cast<size_t>(entry.role)];
    // A variable that is written several times stands for its last value.
    if (entry.value != (entry.role == Role::kVariable ? peers.back() : peers.front())) return {};
    const auto agrees = [&](const std::vector<Value>& values) {
      return &values == &peers || values.empty() ||
             (values.size() == 1 && values[0] == entry.value);
    };
    if (std::ranges::all_of(meanings.by_role, agrees)) return entry.name;
    std::string with_role = fmt::format("{}:{}", Name(entry.role), entry.name);
    return meanings_.contains(with_role) ? std::string() : with_role;
  }

  NameTable table_;
  absl::flat_hash_map<Value, std::vector<const NamedValue*>, std::hash<Value>> entries_;
  absl::flat_hash_map<std::string, Meanings> meanings_;
  absl::flat_hash_set<Value, std::hash<Value>> focus_;
};

class Describer {
 public:
  Describer(const Model& model, const std::string& focus)
      : specs_(model.program, SpecsOf(model)),
        references_(model, focus),
        sources_(model.program.context().value_count()) {
    AddBlock(*model.program.block(), std::nullopt);
    // Last, since a broken program may use a value before it defines it.
    for (const auto& [op, node] : readers_) Connect(*op, node);
  }

  Graph Take() { return std::move(graph_); }

 private:
  using Kind = GraphNode::Kind;
  struct Source {
    size_t node;
    size_t value;
  };

  static Kind KindOf(const Operation& op) {
    switch (op.naming()) {
      case Naming::kData:
      case Naming::kFeed: return Kind::kInput;
      case Naming::kFetch:
      case Naming::kShadowOutput: return Kind::kOutput;
      default: return Kind::kOp;
    }
  }

  // A weight, a constant or a list of operands gets no node, as long as some op shows it.
  bool IsShownInReaders(const Operation& op) const {
    if (op.num_results() != 1 || op.num_regions() > 0 || op.use_empty()) return false;
    const Value result = op.result(0);
    if (op.name() == structure::kCombine) {
      const Use& use = *result.first_use();
      return use.next() == nullptr && use.owner()->name() != structure::kCombine &&
             !references_.IsFocus(result);
    }
    return op.num_operands() == 0 &&
           (op.naming() == Naming::kParameter || op.naming() == Naming::kConstant ||
            specs_.ConstantOf(result));
  }

  size_t AddNode(Kind kind, std::string title, std::span<const Value> values,
                 std::optional<size_t> region) {
    const size_t index = graph_.nodes.size();
    GraphNode node{.kind = kind, .title = std::move(title), .region = region};
    for (const Value value : values) {
      if (!value.type() && value.use_empty()) continue;
      sources_[value.id()] = {index, node.values.size()};
      node.values.push_back(references_.Describe(value));
    }
    graph_.nodes.push_back(std::move(node));
    return index;
  }

  // Returns the nodes of its arguments.
  std::vector<size_t> AddBlock(const Block& block, std::optional<size_t> region) {
    std::vector<size_t> arguments;
    const Kind kind = region ? Kind::kArgument : Kind::kInput;
    for (const Value arg : block.args()) {
      arguments.push_back(
          AddNode(kind, fmt::format("argument {}", arguments.size()), {&arg, 1}, region));
    }
    for (const Value arg : block.kwargs()) {
      arguments.push_back(AddNode(kind, region ? "argument" : "input", {&arg, 1}, region));
    }
    for (const Operation& op : block) {
      if (!IsShownInReaders(op)) AddOp(op, region);
    }
    return arguments;
  }

  void AddOp(const Operation& op, std::optional<size_t> region) {
    const Kind kind = KindOf(op);
    std::vector<size_t> arguments;
    std::vector<size_t> ends;
    for (size_t i = 0; i < op.num_regions(); ++i) {
      graph_.regions.push_back({RegionTitle(op, i), region});
      const Block& block = op.region(i).block();
      std::ranges::copy(AddBlock(block, graph_.regions.size() - 1), std::back_inserter(arguments));
      if (!block.empty()) ends.push_back(graph_.nodes.size() - 1);
    }
    const bool shows_operand = kind == Kind::kOutput && op.num_operands() > 0 && op.operand(0);
    const size_t node =
        AddNode(kind, kind == Kind::kOp ? TitleOf(op) : (kind == Kind::kInput ? "input" : "output"),
                shows_operand && op.use_empty() ? std::vector<Value>() : op.results(), region);
    if (shows_operand) {
      GraphValue output = references_.Describe(op.operand(0), &op);
      // Its producer is in focus instead, so that the depth counts from there.
      output.is_focus = op.num_results() > 0 && references_.IsFocus(op.result(0));
      graph_.nodes[node].values.push_back(std::move(output));
    }
    for (const size_t argument : arguments) graph_.edges.push_back({node, argument});
    for (const size_t end : ends) graph_.edges.push_back({end, node});
    readers_.emplace_back(&op, node);
  }

  void Connect(const Operation& op, size_t node) {
    const size_t first = graph_.edges.size();
    const OpSpec* const spec = specs_.Of(op);
    for (size_t i = 0; i < op.num_operands(); ++i) {
      const bool is_named =
          spec != nullptr && i < spec->operands.size() && !spec->operands[i].variadic;
      Read(op.operand(i), is_named ? std::string(spec->operands[i].name) : fmt::format("#{}", i),
           node);
    }
    if (graph_.edges.size() == first + 1) graph_.edges.back().operand.clear();
  }

  void Read(Value value, const std::string& operand, size_t node) {
    if (!value) return;
    const Operation* const op = value.defining_op();
    if (const std::optional<Source> source = sources_[value.id()]) {
      graph_.edges.push_back({source->node, node, source->value, operand});
    } else if (op != nullptr && op->name() == structure::kCombine) {
      for (size_t i = 0; i < op->num_operands(); ++i) {
        Read(op->operand(i), fmt::format("{}[{}]", operand, i), node);
      }
    } else {
      const Attribute elements = specs_.ConstantOf(value);
      graph_.nodes[node].constants.push_back(
          {operand, references_.Describe(value), elements ? ElementsText(elements) : ""});
    }
  }

  ProgramSpecs specs_;
  References references_;
  Graph graph_;
  std::vector<std::optional<Source>> sources_;  // By value id.
  std::vector<std::pair<const Operation*, size_t>> readers_;
};

}  // namespace

Graph DescribeGraph(const Model& model, const GraphOptions& options) try {
  if (options.depth == 0) throw Error("the depth of a neighbourhood must be at least 1");
  Graph graph = Describer(model, options.around).Take();
  return options.around.empty() ? std::move(graph) : Neighbourhood(graph, options.depth);
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

}  // namespace pir::model
