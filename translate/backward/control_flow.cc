// Branches and loops. A legacy sub-block has no arguments or results: it writes outer variables.
#include <algorithm>

#include <fmt/format.h>

#include "translate/backward/exporter.h"

namespace pir::backward {
namespace {

using legacy::AttrValue;
using legacy::Name;
using Ids = std::vector<VarId>;

// Assigns each of `from` to its partner in `to`, as if all at once.
void AssignAll(Exporter& exporter, const Ids& from, const Names& to) {
  Names sources = exporter.NamesOf(from);
  absl::flat_hash_set<uint32_t> overwritten;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (overwritten.contains(sources[i].id())) {
      const Name saved = exporter.Scratch(exporter.variables()[from[i]].type);
      exporter.Assign(sources[i], saved);
      sources[i] = saved;
    }
    if (sources[i] != to[i]) overwritten.insert(to[i].id());
  }
  for (size_t i = 0; i < sources.size(); ++i) exporter.Assign(sources[i], to[i]);
}

// The variables of outer blocks that a block mentions. Executors schedule and free by these.
class Captures {
 public:
  Captures(const legacy::Program& program, int32_t index) : block_(program.blocks[index]) {
    for (const legacy::Op& op : block_.ops) {
      for (const legacy::Slot& slot : op.inputs) {
        for (const Name name : slot.args) {
          if (!set_ids_.contains(name.id())) Read(name);
        }
      }
      for (const legacy::Attr& attr : op.attrs) {
        if (!legacy::IsVariable(attr.kind)) continue;
        for (const std::string_view text : attr.Decode().texts) Read(program.FindName(text));
      }
      for (const legacy::Slot& slot : op.outputs) {
        for (const Name name : slot.args) {
          Write(name);
          // What the block has set itself is no input, unless it was set only in part or perhaps.
          if (op.FindAttr("sub_block") == nullptr && op.type != "write_to_array")
            set_ids_.insert(name.id());
        }
      }
    }
  }

  void Read(Name name) { Note(name, read_ids_, read); }
  void Write(Name name) { Note(name, written_ids_, written); }

  Names read;
  Names written;

 private:
  void Note(Name name, absl::flat_hash_set<uint32_t>& seen, Names& names) const {
    if (block_.Find(name) == nullptr && name.str() != legacy::kEmptyName &&
        seen.insert(name.id()).second)
      names.push_back(name);
  }

  const legacy::Block& block_;
  absl::flat_hash_set<uint32_t> read_ids_;
  absl::flat_hash_set<uint32_t> written_ids_;
  absl::flat_hash_set<uint32_t> set_ids_;
};

AttrValue BlockAttr(int32_t index) {
  return {legacy::AttrKind::kBlock, {legacy::Number::Integer(index)}};
}

Name Scopes(Exporter& exporter) {
  return exporter.Scratch(Type::Opaque(exporter.context(), "legacy.step_scopes"));
}

// `results` come first among the outputs, so that a translation gives them in the same order.
void EmitBranch(Exporter& exporter, Name condition, int32_t block, const Names& results) {
  const Captures captures(exporter.out(), block);
  absl::flat_hash_map<uint32_t, size_t> ranks;
  for (const Name name : results) ranks.emplace(name.id(), ranks.size());
  Names written = captures.written;
  std::ranges::stable_sort(written, {}, [&](Name name) {
    const auto rank = ranks.find(name.id());
    return rank != ranks.end() ? rank->second : ranks.size();
  });
  exporter.Emit("conditional_block", {{"Cond", {condition}}, {"Input", captures.read}},
                {{"Out", written}, {"Scope", {Scopes(exporter)}}},
                {{"sub_block", BlockAttr(block)}, {"is_scalar_condition", AttrValue::Bool(true)}});
}

void CheckCount(const Ids& yielded, size_t wanted) {
  if (yielded.size() != wanted) throw Error("its regions do not match its operands and results");
}

void WriteOneSided(Exporter& exporter, const Operation& op, Name condition) {
  Variables& variables = exporter.variables();
  const Names results = exporter.NamesOf(variables.Of(op.results()));
  const Ids before = variables.Of(Yielded(op, 1));
  for (size_t i = 0; i < results.size(); ++i) {
    if (variables[before[i]].home != &op.region(1).block())
      exporter.Assign(exporter.NameOf(before[i]), results[i]);
  }
  const auto block = exporter.WriteSubBlock(
      op.region(0).block(), [&] { AssignAll(exporter, variables.Of(Yielded(op, 0)), results); });
  if (block) EmitBranch(exporter, condition, *block, results);
}

// As Paddle 2 has it: a block for each side, then a choice between what they wrote.
void WriteTwoSided(Exporter& exporter, const Operation& op, Name condition, Type type) {
  Variables& variables = exporter.variables();
  const Ids results = variables.Of(op.results());
  Names yielded[2];
  for (const size_t side : {0, 1}) {
    const Block& body = op.region(side).block();
    const Ids ids = variables.Of(Yielded(op, side));
    CheckCount(ids, results.size());
    for (const VarId id : ids) {
      yielded[side].push_back(variables[id].home == &body ? exporter.Scratch(variables[id].type)
                                                          : exporter.NameOf(id));
    }
    const auto block =
        exporter.WriteSubBlock(body, [&] { AssignAll(exporter, ids, yielded[side]); });
    if (!block) continue;
    Name test = condition;
    if (side == 1) {
      test = exporter.Scratch(type);
      exporter.Emit("logical_not", {{"X", {condition}}}, {{"Out", {test}}});
    }
    EmitBranch(exporter, test, *block, yielded[side]);
  }
  if (results.empty()) return;
  const Name mask = exporter.Cast(condition, type, DataType::kInt32);
  for (size_t i = 0; i < results.size(); ++i) {
    exporter.Emit("select_input", {{"Mask", {mask}}, {"X", {yielded[1][i], yielded[0][i]}}},
                  {{"Out", {exporter.NameOf(results[i])}}});
  }
}

}  // namespace

void WriteIf(Exporter& exporter, const Operation& op) {
  Variables& variables = exporter.variables();
  const VarId id = variables.Only(op.operand(0));
  const Type type = op.operand(0).type();
  Name condition = exporter.Cast(exporter.NameOf(id), type, DataType::kBool);
  if (variables.IsOneSided(op)) return WriteOneSided(exporter, op, condition);
  // The condition is read again after the first side, which may have overwritten it.
  if (variables[id].last_write != 0) {
    const Name saved = exporter.Scratch(DataType::kBool, type.dims());
    exporter.Assign(std::exchange(condition, saved), saved);
  }
  WriteTwoSided(exporter, op, condition,
                Type::Tensor(exporter.context(), DataType::kBool, type.dims()));
}

void WriteWhile(Exporter& exporter, const Operation& op) {
  Variables& variables = exporter.variables();
  const Ids initial = variables.Of(op.operands());
  const Ids yielded = variables.Of(Yielded(op, 0));
  const Name first = exporter.NameOf(variables.Only(op.operand(0)));
  Names carried = exporter.NamesOf(variables.Of(op.results()));
  carried.insert(carried.begin(),
                 variables.KeepsCondition(op) ? first : exporter.Scratch(op.operand(0).type()));
  CheckCount(initial, carried.size());
  CheckCount(yielded, carried.size());

  AssignAll(exporter, initial, carried);
  const auto block =
      exporter.WriteSubBlock(op.region(0).block(), [&] { AssignAll(exporter, yielded, carried); });
  if (!block) throw Error("its body changes nothing, so it would never end");
  Captures captures(exporter.out(), *block);
  // A loop that does not run leaves its variables as they were, so it counts as reading them.
  for (const Name name : captures.written) captures.Read(name);
  absl::flat_hash_set<uint32_t> listed;
  for (const Name name : carried) listed.insert(name.id());
  Names written = carried;
  for (const Name name : captures.written) {
    if (!listed.contains(name.id())) written.push_back(name);
  }
  for (const Name name : std::span(carried).subspan(1)) captures.Read(name);
  std::erase(captures.read, carried[0]);  // Paddle 2 lists it only among the outputs.
  exporter.Emit("while", {{"Condition", {carried[0]}}, {"X", captures.read}},
                {{"Out", written}, {"StepScopes", {Scopes(exporter)}}},
                {{"sub_block", BlockAttr(*block)}, {"is_test", AttrValue::Bool(true)}});
}

// Paddle 2 has no such op. Taking from either end is a read and a slice.
void WriteArrayPop(Exporter& exporter, const Operation& op) {
  const int64_t index = op.attribute("index").as_int();
  if (index != 0 && index != -1)
    throw Error(fmt::format("only the first or the last element can go, not element {}", index));
  Variables& variables = exporter.variables();
  const Name array = exporter.NameOf(variables.Only(op.operand(0)));
  const Name length = exporter.Scratch(DataType::kInt64, std::vector<int64_t>{1});
  exporter.Emit("lod_array_length", {{"X", {array}}}, {{"Out", {length}}});
  const Name zero = exporter.Integer(0, DataType::kInt64);
  const Name one = exporter.Integer(1, DataType::kInt64);
  Name taken = zero;
  if (index == -1) {
    taken = exporter.Scratch(DataType::kInt64, std::vector<int64_t>{1});
    exporter.Emit("elementwise_sub", {{"X", {length}}, {"Y", {one}}}, {{"Out", {taken}}},
                  {{"axis", AttrValue::Int(-1)}});
  }
  exporter.Emit("read_from_array", {{"X", {array}}, {"I", {taken}}},
                {{"Out", {exporter.NameOf(variables.Only(op.result(1)))}}});
  const Name rest = exporter.Scratch(op.operand(0).type());
  exporter.Emit("slice",
                {{"Input", {array}},
                 {"StartsTensorList", {index == 0 ? one : zero}},
                 {"EndsTensorList", {index == 0 ? length : taken}}},
                {{"Out", {rest}}},
                {{"axes", AttrValue::Ints({0})},
                 {"starts", AttrValue::Ints({-1})},
                 {"ends", AttrValue::Ints({-1})},
                 {"infer_flags", AttrValue::Ints({-1})},
                 {"decrease_axis", AttrValue::Ints({})}});
  exporter.Assign(rest, array);
}

}  // namespace pir::backward
