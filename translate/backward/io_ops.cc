// Inputs, outputs and stored values, whose variables bear the names that callers know.
#include <algorithm>
#include <ranges>
#include <utility>

#include "transform/engine/constants.h"
#include "transform/loaders/interface.h"
#include "translate/backward/exporter.h"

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
  std::vector<legacy::Op> feeds;
  for (const Operation* const op : Inputs(program)) {
    faults.Guard(*op, [&] {
      const auto column = static_cast<int32_t>(fed.size());
      if (IsStored(*op) || !fed.insert(NameGivenBy(*op)).second) return;
      feeds.push_back(
          exporter.MakeOp("feed", {{"X", {Holder(exporter, "feed", legacy::VarKind::kFeedHolder)}}},
                          {{"Out", {exporter.NameOf(exporter.variables().Only(op->result(0)))}}},
                          {{"col", AttrValue::Int(column)}}));
    });
  }
  // Paddle 2 writes the last input first, and `paddle.jit.load` goes by that and not by `col`.
  for (legacy::Op& feed : std::views::reverse(feeds)) exporter.Append(std::move(feed));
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
  const std::vector<Operation*> outputs = Outputs(program);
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
  // The predictor needs this holder even in a model without inputs.
  if (!outputs.empty() && exporter.out().blocks[0].Find(exporter.out().Intern("feed")) == nullptr)
    Holder(exporter, "feed", legacy::VarKind::kFeedHolder);
  const auto copy = [&](size_t i) {
    const Name held = exporter.fetched[outputs[i]];
    if (!transform::NeedsOutputScale(*outputs[i])) return exporter.Assign(held, names[i]);
    exporter.Emit("scale", {{"X", {held}}, {"ScaleTensor", {}}}, {{"Out", {names[i]}}},
                  {{"scale", AttrValue::Float(1)},
                   {"bias", AttrValue::Float(0)},
                   {"bias_after_scale", AttrValue::Bool(true)}});
  };
  // That loader lists the outputs as it meets their `scale`, or else their `fetch`.
  const bool is_mixed = !std::ranges::all_of(
      outputs, [](const Operation* op) { return transform::NeedsOutputScale(*op); });
  const auto waits = [&](size_t i) { return is_mixed && transform::NeedsOutputScale(*outputs[i]); };
  // Inputs are overwritten last, when every other output has its copy.
  absl::flat_hash_set<uint32_t> done;
  for (const bool is_input : {false, true}) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (exporter.out().blocks[0].Find(names[i])->need_check_feed == is_input && !waits(i) &&
          done.insert(names[i].id()).second)
        copy(i);
    }
  }
  for (size_t i = 0; i < names.size(); ++i) {
    faults.Guard(*outputs[i], [&] {
      if (waits(i)) copy(i);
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
