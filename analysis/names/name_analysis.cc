#include <pirkit/analysis/name_analysis.h>

#include <algorithm>
#include <utility>

#include "ir/base/strings.h"
#include "ir/core/structure.h"

namespace pir::utils::name_analysis {
namespace {

bool NamesResult(const Operation& op) {
  const Naming naming = op.naming();
  return naming == Naming::kParameter || naming == Naming::kData || naming == Naming::kConstant;
}

bool NamesOperand(const Operation& op) {
  return op.naming() == Naming::kShadowOutput || op.naming() == Naming::kSetParameter;
}

std::optional<std::string_view> OutputName(const Use& use) {
  return NamesOperand(*use.owner()) ? use.owner()->given_name() : std::nullopt;
}

// The program may be unverified, so the op may lack the operand or result that it should name.
Value NamedBy(const Operation& op) {
  if (NamesOperand(op)) return op.num_operands() > 0 ? op.operand(0) : Value();
  return op.num_results() > 0 ? op.result(0) : Value();
}

// Paddle scans the block, and refuses any match that follows one with a value. So a match with a
// null operand is harmless only ahead of the real one.
template <typename Matches>
Value Unique(const Program& program, std::string_view name, std::string_view what,
             const Matches& matches) {
  const Operation* found = nullptr;
  const Operation* second = nullptr;
  bool has_null = false;
  for (const Operation* op : program.block()->OpsNamed(name)) {
    if (!matches(*op)) continue;
    if (NamedBy(*op)) {
      (found == nullptr ? found : second) = op;
    } else {
      has_null = true;
    }
  }
  if (found == nullptr) return {};
  for (const Operation* op = found->next(); has_null && op != nullptr; op = op->next()) {
    if (matches(*op) && op->given_name() == name) second = op;
  }
  if (second == nullptr) return NamedBy(*found);
  throw Error("more than one " + std::string(what) + " is named " + Quote(name),
              second->location());
}

Value ReplaceKwarg(Value argument, std::string_view keyword, Block& block) {
  Value replacement = block.kwarg(keyword);
  if (!replacement) replacement = block.AddKwarg(keyword, argument.type());
  argument.ReplaceAllUsesWith(replacement);
  block.EraseArg(argument);
  return replacement;
}

}  // namespace

std::optional<std::string> GetValueInputName(Value value) {
  if (value.is_argument()) {
    const std::optional<std::string_view> keyword = value.keyword();
    return keyword ? std::string(*keyword) : "arg_" + std::to_string(value.index());
  }
  const Operation* const op = value.defining_op();
  if (op == nullptr || !NamesResult(*op)) return std::nullopt;
  return std::optional<std::string>(op->given_name());
}

std::vector<std::string> GetValueOutputNames(Value value) {
  std::vector<std::string> names;
  for (const Use& use : value.uses()) {
    if (const auto name = OutputName(use)) names.emplace_back(*name);
  }
  return names;
}

std::vector<std::string> GetValueAllNames(Value value) {
  std::vector<std::string> names = GetValueOutputNames(value);
  if (auto input = GetValueInputName(value)) names.insert(names.begin(), std::move(*input));
  return names;
}

std::optional<std::string> TryGetValueFirstName(Value value) {
  if (auto input = GetValueInputName(value)) return input;
  for (const Use& use : value.uses()) {
    if (const auto name = OutputName(use)) return std::string(*name);
  }
  return std::nullopt;
}

std::string GetValueFirstName(Value value) {
  if (auto name = TryGetValueFirstName(value)) return std::move(*name);
  const Operation* const op = value.defining_op();
  if (op == nullptr) throw Error("the null value has no name");
  throw Error("this result of " + Quote(op->name()) + " has no name", op->location());
}

bool HasOnlyOneValueName(Value value) {
  std::optional<std::string> first;
  for (const Use& use : value.uses()) {
    const auto name = OutputName(use);
    if (!name) continue;
    if (!first) first = TryGetValueFirstName(value);
    if (*first != *name) return false;
  }
  return true;
}

Value GetParameterValueByName(const Program& program, const std::string& name) {
  return Unique(program, name, "parameter",
                [](const Operation& op) { return op.naming() == Naming::kParameter; });
}

Value GetOutputValueByName(const Program& program, const std::string& name) {
  return Unique(program, name, "input or output", [](const Operation& op) {
    const Naming naming = op.naming();
    return naming == Naming::kShadowOutput || naming == Naming::kData || naming == Naming::kFeed ||
           naming == Naming::kFetch;
  });
}

Value GetValueByNameInPhiKernelProgram(const Program& program, const std::string& name) {
  return Unique(program, name, "input or output", [](const Operation& op) {
    if (op.naming() != Naming::kKernel) return op.naming() == Naming::kShadowOutput;
    const Attribute lowered = op.attribute("op_name");
    return lowered.is(AttrKind::kString) && lowered.as_string() == structure::kData;
  });
}

std::unordered_map<std::string, Value> GetAllParameterValues(const Program& program) {
  // Counting first saves the rehashing, which costs more than the insertions in a large program.
  std::vector<std::pair<std::string_view, Value>> found;
  for (const Operation& op : *program.block()) {
    if (op.naming() != Naming::kParameter) continue;
    if (const auto name = op.given_name()) found.emplace_back(*name, NamedBy(op));
  }
  std::unordered_map<std::string, Value> values(found.size());
  for (const auto& [name, value] : found) values.insert_or_assign(std::string(name), value);
  return values;
}

std::unordered_map<std::string, Value> GetAllNamedValues(const Program& program) {
  std::unordered_map<std::string, Value> values;
  const auto add = [&](Value value) {
    if (auto name = TryGetValueFirstName(value)) values.insert_or_assign(std::move(*name), value);
  };
  std::ranges::for_each(program.block()->args(), add);
  std::ranges::for_each(program.block()->kwargs(), add);
  for (const Operation& op : *program.block()) {
    for (size_t i = 0; i < op.num_results(); ++i) add(op.result(i));
  }
  return values;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Paddle's signature.
void SetValueName(Value value, std::string name) {
  if (!value) throw Error("cannot set the name of the null value");
  if (value.is_argument()) throw Error("cannot set the name of a block argument");
  Operation& op = *value.defining_op();
  if (op.naming() == Naming::kParameter || op.naming() == Naming::kData) {
    op.set_given_name(name);
    return;
  }
  const Use* const newest = value.first_use();
  if (newest == nullptr || newest->owner()->naming() != Naming::kShadowOutput) {
    throw Error("cannot set the name of this result of " + Quote(op.name()) +
                    ": its newest use is not a 'builtin.shadow_output'",
                op.location());
  }
  newest->owner()->set_given_name(name);
}

std::map<std::string, std::string> RenameValue(Value value, const std::string& new_name,
                                               Block* block) {
  if (block == nullptr) throw Error("cannot rename a value without a block");
  std::map<std::string, std::string> renamed;
  const auto changes = [&](std::optional<std::string_view> old_name) {
    if (!old_name || *old_name == new_name) return false;
    renamed.emplace(*old_name, new_name);
    return true;
  };
  if (value.block() == block && !value.erased() && changes(value.keyword())) {
    value = ReplaceKwarg(value, new_name, *block);
  }
  Operation* const op = value.defining_op();
  if (op != nullptr && NamesResult(*op) && changes(op->given_name())) op->set_given_name(new_name);
  for (const Use& use : value.uses()) {
    if (changes(OutputName(use))) use.owner()->set_given_name(new_name);
  }
  return renamed;
}

}  // namespace pir::utils::name_analysis
