#include <pirkit/analysis/rename.h>

#include <map>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir {
namespace {

// The new name of everything that has one role and one old name.
using Plan = std::map<std::pair<Role, std::string>, std::string>;

void Claim(Plan& plan, const Renaming& renaming, const std::vector<NamedValue>& candidates) {
  if (renaming.to.empty()) throw Error("the new name of " + Quote(renaming.from) + " is empty");
  if (candidates[0].role == Role::kVariable) {
    throw Error(Quote(renaming.from) + " is not an input, an output or a parameter");
  }
  for (const NamedValue& entry : candidates) {
    if (entry.role == Role::kVariable) break;
    if (plan.try_emplace({entry.role, entry.name}, renaming.to).second) return;
  }
  throw Error(Quote(renaming.from) + " is renamed twice");
}

Plan MakePlan(const NameTable& table, std::span<const Renaming> renamings) {
  Plan plan;
  // Those that state a role go first, so that a plain name takes what they leave.
  for (const bool with_role : {true, false}) {
    for (const Renaming& renaming : renamings) {
      const std::vector<NamedValue> candidates = table.Find(renaming.from);
      if ((candidates[0].name != renaming.from) == with_role) Claim(plan, renaming, candidates);
    }
  }
  return plan;
}

const std::string& NewName(const Plan& plan, const NamedValue& entry) {
  const auto planned = plan.find({entry.role, entry.name});
  return planned == plan.end() ? entry.name : planned->second;
}

// What shared a name before may share one afterwards. Nothing else may.
void RefuseClashes(const NameTable& table, const Plan& plan) {
  absl::flat_hash_map<std::string_view, const NamedValue*> holders;
  absl::flat_hash_set<std::string_view> old_names;
  for (const NamedValue& entry : table.entries()) {
    // A further value of a parameter, an input or an output does not hold on to the old name.
    if (!old_names.insert(entry.name).second && entry.role == Role::kVariable) continue;
    const std::string& name = NewName(plan, entry);
    const NamedValue& holder = *holders.try_emplace(name, &entry).first->second;
    if (holder.name == entry.name) continue;
    throw Error(fmt::format("the {} {} and the {} {} would both be named {}", Name(holder.role),
                            Quote(holder.name), Name(entry.role), Quote(entry.name), Quote(name)));
  }
}

// A keyword cannot change, so the arguments are made anew, in their order. The old ones go first,
// in case of a swap, and meanwhile their uses wait on a positional argument.
void RenameKwargs(Block& block, const Plan& plan) {
  struct Parked {
    std::string keyword;
    Value stand_in;
    AttributeSet attributes;
  };
  std::vector<Parked> parked;
  for (const Value argument : std::vector(block.kwargs().begin(), block.kwargs().end())) {
    const NamedValue entry{std::string(*argument.keyword()), Role::kInput};
    if (parked.empty() && NewName(plan, entry) == entry.name) continue;
    parked.push_back({NewName(plan, entry), block.AddArg(argument.type()), argument.attributes()});
    argument.ReplaceAllUsesWith(parked.back().stand_in);
    block.EraseArg(argument);
  }
  for (const auto& [keyword, stand_in, attributes] : parked) {
    const Value argument = block.AddKwarg(keyword, stand_in.type());
    argument.set_attributes(attributes);
    stand_in.ReplaceAllUsesWith(argument);
    block.EraseArg(stand_in);
  }
}

}  // namespace

RenameResult Rename(Program& program, const NameTable& table, std::span<const Renaming> renamings) {
  if (&table.program() != &program) throw Error("the name table is that of another program");
  const Plan plan = MakePlan(table, renamings);
  RefuseClashes(table, plan);

  RenameKwargs(*program.block(), plan);
  for (const NamedValue& entry : table.entries()) {
    const std::string& name = NewName(plan, entry);
    if (entry.op != nullptr && name != entry.name) entry.op->set_given_name(name);
  }

  RenameResult result;
  for (const auto& [old, name] : plan) {
    const auto& [role, old_name] = old;
    if (name == old_name) continue;
    if (role == Role::kParameter) result.parameters.push_back({old_name, name});
    if (role == Role::kInput) result.inputs.push_back({old_name, name});
    if (role == Role::kOutput) result.outputs.push_back({old_name, name});
    for (const NamedValue& other : table.Find(old_name)) {
      if (other.role == Role::kVariable || plan.contains({other.role, other.name})) continue;
      result.notes.push_back(
          {.severity = Severity::kNote,
           .message = fmt::format("renamed the {} {}, but not the {} of that name, which is {}",
                                  Name(role), Quote(old_name), Name(other.role),
                                  Quote(fmt::format("{}:{}", Name(other.role), old_name)))});
      break;
    }
  }
  return result;
}

}  // namespace pir
