#include "translate/repair/editor.h"

#include <algorithm>
#include <iterator>
#include <string>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/limits.h"
#include "ir/base/strings.h"

namespace pir::repair {
namespace {

Name FirstPresent(std::span<const Name> names) {
  return names.empty() || names[0].str() == legacy::kEmptyName ? Name() : names[0];
}

}  // namespace

int DtypeCode(DataType dtype) {
  const auto code = CodeOfDataType(dtype);
  if (!code) throw Error("one of its variables must be a tensor, and is not");
  return *code;
}

std::span<const Site> Workspace::Lookup(const Index& index, Name name) {
  if (index.empty()) {
    writers_.resize(program_.name_count());
    readers_.resize(program_.name_count());
    for (size_t block = 0; block < program_.blocks.size(); ++block) {
      for (Op& op : program_.blocks[block].ops) {
        for (const legacy::Slot& slot : op.inputs) {
          for (const Name arg : slot.args) {
            auto& sites = readers_[arg.id()];
            if (sites.empty() || sites.back().op != &op) sites.push_back({&op, block});
          }
        }
        for (const legacy::Slot& slot : op.outputs) {
          for (const Name arg : slot.args) writers_[arg.id()].push_back({&op, block});
        }
      }
    }
  }
  if (name.id() >= index.size()) return {};
  return index[name.id()];
}

Name Workspace::Declare(size_t block, DataType dtype, const Dims& dims) {
  if (dims.size() > kMaxDimensions) throw Error(std::string(kTooManyDimensions));
  std::string text = fmt::format("@rewrite_{}", declared_++);
  while (program_.FindName(text)) text = fmt::format("@rewrite_{}", declared_++);
  Var var{.name = program_.Intern(text), .dtype = dtype, .synthetic = true};
  var.dims.assign(dims.begin(), dims.end());
  return program_.blocks[block].Declare(std::move(var)).name;
}

void Workspace::Replace(const Op& original, std::vector<Op> ops) {
  Edit& edit = edits_[&original];
  edit.instead = std::move(ops);
  edit.replaces = true;
}

void Workspace::Commit() {
  if (edits_.empty()) return;
  // All the old lists live to the end, so that no new op can have the address of an edited one.
  std::vector<SideTable<Op>> lists(program_.blocks.size());
  for (size_t block = 0; block < lists.size(); ++block) {
    SideTable<Op>& ops = lists[block];
    ops.reserve(program_.blocks[block].ops.size());
    for (Op& op : program_.blocks[block].ops) {
      if (const auto found = edits_.find(&op); found != edits_.end()) {
        std::ranges::move(found->second.before, std::back_inserter(ops));
        std::ranges::move(found->second.instead, std::back_inserter(ops));
        if (found->second.replaces) continue;
      }
      ops.push_back(std::move(op));
    }
    program_.blocks[block].ops.swap(ops);
  }
}

Name Editor::MaybeIn(std::string_view slot) const { return FirstPresent(op_.Input(slot)); }
Name Editor::MaybeOut(std::string_view slot) const { return FirstPresent(op_.Output(slot)); }

Var& Editor::Declaration(Name name) const {
  Var* const var = program().FindVar(block_, name);
  if (var == nullptr)
    throw Error(fmt::format("the variable {} is not declared", Quote(name.str())));
  return *var;
}

Dims Editor::DimsOf(Name name) const {
  const Var& var = Declaration(name);
  return {var.dims.begin(), var.dims.end()};
}

Dims Editor::DimsOf(Name name, size_t least_rank, size_t most_rank) const {
  Dims dims = DimsOf(name);
  if (dims.size() < least_rank || dims.size() > most_rank) {
    throw Error(fmt::format("the variable {} cannot have rank {}", Quote(name.str()), dims.size()));
  }
  return dims;
}

void Editor::Set(Settings settings) {
  for (const Setting& setting : settings) program().SetAttr(op_, setting.name, setting.value);
}

void Editor::RenameSlot(std::string_view from, std::string_view to) {
  for (auto* const slots : {&op_.inputs, &op_.outputs}) {
    const auto slot = std::ranges::find(*slots, from, &legacy::Slot::name);
    if (slot == slots->end()) continue;
    const std::vector<Name> args(slot->args.begin(), slot->args.end());
    slots->erase(slot);
    slots == &op_.inputs ? op_.SetInput(to, args) : op_.SetOutput(to, args);
  }
}

void Editor::RenameAttr(std::string_view from, std::string_view to) {
  const legacy::Attr* const attr = op_.FindAttr(from);
  if (attr == nullptr) return;
  program().SetAttr(op_, to, attr->Decode());
  op_.RemoveAttr(from);
}

Op Editor::MakeOp(std::string_view type, Args inputs, Args outputs, Settings settings) const {
  Op op{.type = type, .location = op_.location};
  for (const Arg& arg : inputs) op.SetInput(arg.slot, arg.names);
  for (const Arg& arg : outputs) op.SetOutput(arg.slot, arg.names);
  for (const Setting& setting : settings) program().SetAttr(op, setting.name, setting.value);
  return op;
}

void Editor::Emit(Op op) {
  emitted_.push_back(std::move(op));
  replaces_ = true;
}

void Editor::Store(Name value, Name target) {
  if (!target) return;
  if (!emitted_.empty() && Declaration(value).synthetic) {
    for (legacy::Slot& slot : emitted_.back().outputs) {
      if (slot.args.size() != 1 || slot.args[0] != value) continue;
      slot.args[0] = target;
      return;
    }
  }
  Emit("assign", {{"X", value}}, {{"Out", target}});
}

}  // namespace pir::repair
