// Inputs, outputs and stored values, whose variables bear the names that callers know.
#include "translate/backward/exporter.h"
#include "translate/model/interface.h"
#include "translate/model/weights.h"

namespace pir::backward {
namespace {

using legacy::AttrValue;
using legacy::Name;

Name Holder(Exporter& exporter, std::string_view text, legacy::VarKind kind) {
  const Name name = exporter.out().Intern(text);
  const legacy::Var* const known = exporter.out().blocks[0].Find(name);
  if (known != nullptr && known->kind != kind)
    throw Error("the legacy format reserves the name " + Quote(text));
  exporter.out().blocks[0].Declare({.name = name, .kind = kind, .persistable = true});
  return name;
}

std::string_view NameGivenBy(const Operation& op) {
  const auto name = op.given_name();
  if (!name) throw Error("it has no name");
  if (name->empty() || name == "feed" || name == "fetch" || name == legacy::kEmptyName)
    throw Error("the legacy format reserves the name " + Quote(*name));
  return *name;
}

}  // namespace

void WriteFeeds(Exporter& exporter, const Program& program, Faults& faults) {
  absl::flat_hash_set<std::string_view> fed;
  for (const Operation* const op : model::Inputs(program)) {
    faults.Guard(*op, [&] {
      const auto column = static_cast<int32_t>(fed.size());
      if (model::IsStored(*op) || !fed.insert(NameGivenBy(*op)).second) return;
      exporter.Emit("feed", {{"X", {Holder(exporter, "feed", legacy::VarKind::kFeedHolder)}}},
                    {{"Out", {exporter.NameOf(exporter.variables().Only(op->result(0)))}}},
                    {{"col", AttrValue::Int(column)}});
    });
  }
}

void HoldOutput(Exporter& exporter, const Operation& op) {
  const std::string_view label = NameGivenBy(op);
  Name name = exporter.NameOf(exporter.variables().Only(op.operand(0)));
  // An output may take over the name of an input, and that input may be another output's value.
  const Name wanted = exporter.out().Intern(label);
  const bool is_taken = name != wanted && exporter.out().blocks[0].Find(wanted) != nullptr;
  if (exporter.variables().IsOverwrittenAfter(op) || is_taken) {
    const Name saved = exporter.Scratch(op.operand(0).type());
    exporter.Assign(std::exchange(name, saved), saved);
  }
  exporter.fetched[&op] = name;
}

void WriteFetches(Exporter& exporter, const Program& program, Faults& faults) {
  const std::vector<Operation*> outputs = model::Outputs(program);
  absl::flat_hash_map<std::string_view, Value> values;
  Names names;
  for (const Operation* const op : outputs) {
    if (!exporter.fetched.contains(op)) continue;  // It has failed, and said why.
    faults.Guard(*op, [&] {
      const std::string_view label = NameGivenBy(*op);
      const auto [earlier, is_new] = values.emplace(label, op->operand(0));
      if (earlier->second != op->operand(0))
        throw Error("two different outputs are named " + Quote(label));
      const Name name = exporter.DeclareInTop(label, op->operand(0).type(), false);
      const Name held = exporter.fetched[op];
      if (held != name && exporter.out().blocks[0].Find(name)->persistable)
        throw Error("an output and a parameter that differ are both named " + Quote(label));
      names.push_back(name);
    });
  }
  if (names.size() != outputs.size()) return;
  // Inputs are overwritten last, when every other output has its copy.
  absl::flat_hash_set<uint32_t> done;
  for (const bool is_input : {false, true}) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (exporter.out().blocks[0].Find(names[i])->need_check_feed == is_input &&
          done.insert(names[i].id()).second)
        exporter.Assign(exporter.fetched[outputs[i]], names[i]);
    }
  }
  for (size_t i = 0; i < names.size(); ++i) {
    faults.Guard(*outputs[i], [&] {
      exporter.Emit("fetch", {{"X", {names[i]}}},
                    {{"Out", {Holder(exporter, "fetch", legacy::VarKind::kFetchHolder)}}},
                    {{"col", AttrValue::Int(static_cast<int32_t>(i))}});
    });
  }
}

void WriteStore(Exporter& exporter, const Operation& op) {
  const Name value = exporter.NameOf(exporter.variables().Only(op.operand(0)));
  exporter.Assign(value, exporter.DeclareInTop(NameGivenBy(op), op.operand(0).type(),
                                               op.naming() == Naming::kSetParameter));
}

}  // namespace pir::backward
