#include <pirkit/analysis/name_table.h>

#include <algorithm>
#include <limits>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "ir/core/structure.h"

namespace pir {
namespace {

constexpr std::string_view kRoleNames[] = {"input", "parameter", "output", "variable"};
constexpr uint32_t kNoNumber = std::numeric_limits<uint32_t>::max();

// A lowered op names what the op that it came from did.
Naming NamingOf(const Operation& op) {
  if (op.naming() != Naming::kKernel) return op.naming();
  const Attribute lowered = op.attribute("op_name");
  const std::string_view name = lowered.is(AttrKind::kString) ? lowered.as_string() : "";
  if (name == structure::kFetch) return Naming::kFetch;
  return name == structure::kData || name == structure::kFeed ? Naming::kData : Naming::kNone;
}

std::optional<NamedValue> EntryOf(Operation& op) {
  const std::optional<std::string_view> name = op.given_name();
  if (!name) return std::nullopt;
  const auto entry = [&](Role role, Value value) {
    return NamedValue{std::string(*name), role, value, &op};
  };
  const Value operand = op.num_operands() > 0 ? op.operand(0) : Value();
  const Value result = op.num_results() > 0 ? op.result(0) : Value();
  switch (NamingOf(op)) {
    case Naming::kData:
    case Naming::kFeed: return entry(Role::kInput, result);
    case Naming::kParameter:
    case Naming::kConstant: return entry(Role::kParameter, result);
    case Naming::kSetParameter: return entry(Role::kParameter, operand);
    case Naming::kFetch:
    case Naming::kShadowOutput: return entry(Role::kOutput, operand);
    default: return std::nullopt;
  }
}

// Feeds and fetches go by `col`. What has none follows them, in program order.
std::pair<Role, int64_t> Rank(const NamedValue& entry) {
  const Attribute column = entry.op != nullptr ? entry.op->attribute("col") : Attribute();
  return {entry.role, column.is_integer() ? column.as_int() : std::numeric_limits<int64_t>::max()};
}

std::pair<std::optional<Role>, std::string_view> SplitRole(std::string_view reference) {
  const size_t colon = reference.find(':');
  const auto* const role = std::ranges::find(kRoleNames, reference.substr(0, colon));
  if (colon == std::string_view::npos || role == std::end(kRoleNames)) return {{}, reference};
  return {static_cast<Role>(role - kRoleNames), reference.substr(colon + 1)};
}

}  // namespace

std::string_view Name(Role role) { return kRoleNames[static_cast<size_t>(role)]; }

NameTable::NameTable(const Program& program)
    : program_(&program), numbers_(program.context().value_count(), kNoNumber) {
  std::vector<NamedValue> found;
  for (const Value argument : program.block()->kwargs()) {
    found.push_back({std::string(*argument.keyword()), Role::kInput, argument});
  }
  // Like a value, an entry gives access to its op however the program was reached.
  const_cast<Block*>(program.block())->Walk([&](Operation& op) {
    if (auto entry = EntryOf(op)) found.push_back(std::move(*entry));
    if (op.name() == structure::kStackCreate) return;  // Its results print as %stack_0 and so on.
    for (size_t i = 0; i < op.num_results(); ++i) {
      numbers_[op.result(i).id()] = static_cast<uint32_t>(results_.size());
      results_.push_back(op.result(i));
    }
  });
  std::ranges::stable_sort(found, {}, Rank);
  for (NamedValue& entry : found) Add(std::move(entry));
}

void NameTable::Add(NamedValue entry) {
  positions_[entry.name].push_back(entries_.size());
  entries_.push_back(std::move(entry));
}

void NameTable::AddVariable(std::string_view name, std::span<const Value> definitions) {
  absl::flat_hash_set<Value, std::hash<Value>> listed;
  for (const NamedValue& entry : Named(name, {})) listed.insert(entry.value);
  for (size_t i = 0; i < definitions.size(); ++i) {
    const Value value = definitions[i];
    if (!NumberOf(value)) continue;
    // A vector that is followed by its slice is not a definition of its own.
    const bool is_sliced = value.type().is(TypeKind::kVector) && i + 1 < definitions.size();
    if (!is_sliced && listed.insert(value).second) Add({std::string(name), Role::kVariable, value});
  }
}

std::optional<size_t> NameTable::NumberOf(Value value) const {
  if (!value || value.id() >= numbers_.size() || numbers_[value.id()] == kNoNumber) return {};
  return numbers_[value.id()];
}

std::vector<NamedValue> NameTable::Named(std::string_view name, std::optional<Role> role) const {
  std::vector<NamedValue> found;
  const auto positions = positions_.find(std::string(name));
  if (positions == positions_.end()) return found;
  for (const size_t position : positions->second) {
    if (!role || entries_[position].role == role) found.push_back(entries_[position]);
  }
  return found;
}

std::vector<NamedValue> NameTable::Find(std::string_view reference) const {
  if (auto found = Named(reference, {}); !found.empty()) return found;
  if (reference.starts_with('%')) {
    if (const auto number = ParseNumber<size_t>(reference.substr(1))) {
      if (*number < results_.size()) {
        return {{std::string(reference), Role::kVariable, results_[*number]}};
      }
      throw Error(fmt::format("there is no value {}: the program has {} results", reference,
                              results_.size()));
    }
  }
  const auto [role, name] = SplitRole(reference);
  if (auto found = Named(name, role); !found.empty()) return found;

  std::vector<std::string_view> candidates;
  for (const NamedValue& entry : entries_) {
    if (!role || entry.role == role) candidates.push_back(entry.name);
  }
  throw Error(fmt::format("no {} is named {}{}", role ? Name(*role) : "value", Quote(name),
                          DidYouMean(name, candidates)));
}

}  // namespace pir
