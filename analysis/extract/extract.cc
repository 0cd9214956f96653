#include <pirkit/analysis/extract.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>
#include <pirkit/ir/builder.h>

#include "analysis/extract/liveness.h"
#include "ir/base/strings.h"
#include "ir/core/structure.h"

namespace pir {
namespace {

// One input or output of the new program.
struct End : NamedValue {
  // Which element of `value` is meant, if that is a vector.
  std::optional<size_t> element = {};
};

// A variable that no op reads maps to the whole vector that holds it. The table lists the variables
// of one vector in order, each as the vector or as its slice.
std::optional<size_t> FindElement(const NameTable& names, const NamedValue& variable) {
  std::vector<bool> is_sliced(variable.value.type().elements().size());
  for (const Use& use : variable.value.uses()) {
    const Attribute index = use.owner()->attribute("index");
    if (use.owner()->name() != structure::kSlice || !index.is_integer()) continue;
    if (std::cmp_less(index.as_int(), is_sliced.size()) && index.as_int() >= 0) {
      is_sliced[index.as_int()] = true;
    }
  }
  std::optional<size_t> element;
  auto next = is_sliced.begin();
  for (const NamedValue& entry : names.entries()) {
    if (entry.value != variable.value) continue;
    next = std::find(next, is_sliced.end(), false);
    if (next == is_sliced.end()) return std::nullopt;
    if (entry.name == variable.name) element = next - is_sliced.begin();
    ++next;
  }
  return std::find(next, is_sliced.end(), false) == is_sliced.end() ? element : std::nullopt;
}

bool IsFetch(const Operation& op) {
  return op.naming() == Naming::kFetch && op.num_operands() == 1 && op.operand(0);
}

// A name may stand for several values: an input, a parameter, an output, and a variable's others.
const NamedValue& Choose(const std::vector<NamedValue>& found, Role side) {
  const Role as_input[] = {Role::kInput, Role::kParameter, Role::kOutput};
  for (const Role role : side == Role::kInput ? as_input : std::span<const Role>(&side, 1)) {
    const auto chosen = std::ranges::find(found, role, &NamedValue::role);
    if (chosen != found.end()) return *chosen;
  }
  return found.back();
}

End Resolve(const NameTable& names, const std::string& reference, Role side) {
  End end{Choose(names.Find(reference), side)};
  Type type = end.value.type();
  if (type.is(TypeKind::kVector) && side == Role::kOutput) end.element = FindElement(names, end);
  if (end.element) type = type.elements()[*end.element];
  const std::string what = fmt::format("{} cannot be an {}", Quote(reference), Name(side));
  const bool must_be_dense = side == Role::kInput && end.role != side;
  if (must_be_dense ? !type.is(TypeKind::kTensor) : !type.is_shaped()) {
    throw Error(what + ": it is not a tensor");
  }
  if (end.value.block() != names.program().block()) {
    throw Error(what + ": it is inside a branch or a loop");
  }
  if (end.role == Role::kVariable && end.name.starts_with('%')) end.name.replace(0, 1, "value_");
  if (end.role != side) end.op = nullptr;
  // The result of a fetch stands for what it fetches, or the old fetch would be kept as well.
  const Operation* const op = end.value.defining_op();
  if (op != nullptr && IsFetch(*op)) end.value = op->operand(0);
  return end;
}

std::vector<End> ResolveAll(const NameTable& names, std::span<const std::string> references,
                            Role side) {
  std::vector<End> ends;
  std::unordered_set<std::string> seen_names;
  std::unordered_set<Value> seen_values;
  for (const std::string& reference : references) {
    const End& end = ends.emplace_back(Resolve(names, reference, side));
    const bool is_new = side == Role::kOutput || seen_values.insert(end.value).second;
    if (!seen_names.insert(end.name).second || !is_new) {
      throw Error(fmt::format("the {} {} is given twice", Name(side), Quote(reference)));
    }
  }
  return ends;
}

// Builds the new program. Its new inputs and outputs take the form of the old ones.
class Cutter {
 public:
  Cutter(const NameTable& names, Program& target) : builder_(*target.block()) {
    for (const NamedValue& entry : names.entries()) {
      if (entry.op == nullptr) continue;
      const Naming naming = entry.op->naming();
      if (naming == Naming::kFeed || naming == Naming::kData) sample_input_ = entry.op;
      if (naming == Naming::kFetch) sample_output_ = entry.op;
    }
  }

  void AddInput(const End& input) {
    Context& context = builder_.context();
    const Type type = input.value.type().CopyTo(context);
    if (input.role == Role::kInput && input.op == nullptr) {
      given_[input.value] = builder_.block().AddKwarg(input.name, type);
      given_[input.value].set_attributes(input.value.attributes().CopyTo(context));
    } else {
      const Operation* const sample = input.op != nullptr ? input.op : sample_input_;
      Operation& op = Imitate(sample, structure::kFeed, {}, type, input.name, columns_.inputs++);
      if (op.naming() == Naming::kData && input.op == nullptr) {
        op.set_attribute("shape", Attribute::IntArray(context, type.dims()));
        op.set_attribute("dtype", Attribute::Of(context, type.dtype()));
      }
      given_[input.value] = op.result(0);
    }
    copies_[input.value] = given_[input.value];
  }

  void Copy(const Operation& op) {
    builder_.Clone(op, copies_);
    // An op may be needed for one result while another is an input.
    for (const Value result : op.results()) {
      if (const auto given = given_.find(result); given != given_.end()) {
        copies_[result] = given->second;
      }
    }
  }

  // The value of an output as it is now. It is copied if a later op would change it.
  Value Capture(const End& output, bool is_overwritten) {
    const auto copy = copies_.find(output.value);
    if (copy == copies_.end()) throw Error(Quote(output.name) + " is used before it is defined");
    Value value = copy->second;
    if (output.element) value = builder_.Slice(value, *output.element);
    if (!is_overwritten) return value;
    return builder_.Create(structure::kCopy, {value}, {value.type()})->result(0);
  }

  void AddOutput(const End& output, Value value) {
    const bool is_fetch = output.op != nullptr && output.op->naming() != Naming::kShadowOutput;
    Imitate(is_fetch ? output.op : sample_output_, structure::kFetch, std::span(&value, 1),
            value.type(), output.name, columns_.outputs++);
  }

 private:
  Operation& Imitate(const Operation* sample, std::string_view fallback,
                     std::span<const Value> operands, Type type, std::string_view name,
                     int32_t column) {
    Context& context = builder_.context();
    Operation& op = *builder_.Create(
        sample != nullptr ? sample->name() : fallback, operands, std::span(&type, 1),
        sample != nullptr ? sample->attributes().CopyTo(context) : AttributeSet());
    op.set_given_name(name);
    if (sample == nullptr || sample->attribute("col")) {
      op.set_attribute("col", Attribute::Int32(context, column));
    }
    return op;
  }

  Builder builder_;
  ValueMap given_;
  ValueMap copies_;
  const Operation* sample_input_ = nullptr;
  const Operation* sample_output_ = nullptr;
  struct {
    int32_t inputs = 0;
    int32_t outputs = 0;
  } columns_;
};

// The inputs of the old program that the outputs need, besides the stated ones.
std::vector<End> FindFurtherInputs(const NameTable& names, const Liveness& liveness,
                                   std::span<const Value> given) {
  const Block& top = *names.program().block();
  if (std::ranges::any_of(top.args(), [&](Value value) { return liveness.IsNeeded(value); })) {
    throw Error("the outputs need a positional argument of the program, which has no name");
  }
  const std::unordered_set<Value> stated(given.begin(), given.end());
  std::vector<End> further;
  for (const NamedValue& entry : names.entries()) {
    if (entry.role == Role::kInput && entry.value.block() == &top &&
        liveness.IsNeeded(entry.value) && !stated.contains(entry.value)) {
      further.push_back({entry});
    }
  }
  return further;
}

[[noreturn]] void ThrowNotClosed(std::span<const End> missing) {
  std::string list;
  for (const End& input : missing) list += (list.empty() ? "" : ", ") + Quote(input.name);
  throw Error(fmt::format("the cut is not closed: the outputs also need the input{} {}",
                          missing.size() > 1 ? "s" : "", list));
}

}  // namespace

Extraction Extract(const NameTable& names, std::span<const std::string> inputs,
                   std::span<const std::string> outputs, const SpecTable& specs) {
  if (outputs.empty()) throw Error("a subgraph needs at least one output");
  std::vector<End> sources = ResolveAll(names, inputs, Role::kInput);
  const std::vector<End> sinks = ResolveAll(names, outputs, Role::kOutput);

  std::vector<Value> given;
  for (const End& source : sources) given.push_back(source.value);
  std::vector<Liveness::Demand> demands;
  for (const End& sink : sinks) {
    const bool is_fetched = sink.op != nullptr && sink.op->parent() == sink.value.block();
    demands.push_back({sink.value, is_fetched ? sink.op : sink.value.defining_op()});
  }
  const Liveness liveness(names.program(), {names.program(), specs}, given, demands);
  if (std::vector<End> further = FindFurtherInputs(names, liveness, given); inputs.empty()) {
    sources = std::move(further);
  } else if (!further.empty()) {
    ThrowNotClosed(further);
  }

  Extraction extraction{Program(names.program().release())};
  Cutter cutter(names, extraction.program);
  std::unordered_set<const Operation*> to_copy(liveness.ops().begin(), liveness.ops().end());
  for (const End& source : sources) {
    to_copy.erase(source.op);
    cutter.AddInput(source);
    if (liveness.IsNeeded(source.value)) continue;
    extraction.warnings.push_back({.severity = Severity::kWarning,
                                   .message = "no output needs the input " + Quote(source.name)});
  }

  absl::flat_hash_map<const Operation*, std::vector<size_t>> sinks_after;
  for (size_t i = 0; i < sinks.size(); ++i) sinks_after[demands[i].after].push_back(i);
  std::vector<Value> results(sinks.size());
  const auto capture = [&](const Operation* after) {
    const auto found = sinks_after.find(after);
    if (found == sinks_after.end()) return;
    for (const size_t i : found->second) {
      results[i] = cutter.Capture(sinks[i], liveness.IsOverwritten(i));
    }
  };
  capture(nullptr);
  for (const Operation& op : *names.program().block()) {
    if (to_copy.contains(&op)) cutter.Copy(op);
    capture(&op);
  }
  for (size_t i = 0; i < sinks.size(); ++i) cutter.AddOutput(sinks[i], results[i]);
  extraction.inputs.assign(sources.begin(), sources.end());
  extraction.outputs.assign(sinks.begin(), sinks.end());
  return extraction;
}

}  // namespace pir
