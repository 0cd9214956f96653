#include "translate/legacy/document.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/program.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

// Attributes of plain strings that are the names of variables.
constexpr std::string_view kNameLists[] = {"op_role_var", "states", "ex_states",
                                           "original_output_grad", "skip_eager_deletion_vars"};
// A quantiser of weights names the attribute with a weight's scales after that weight.
constexpr std::string_view kScalesSuffix = "_quant_scale";

bool HasKind(const wire::Attribute& attribute, AttrKind kind) {
  return attribute.kind() == static_cast<int32_t>(kind);
}

std::vector<int32_t> SubBlocks(const wire::Op& op) {
  std::vector<int32_t> blocks;
  for (const wire::Attribute& attribute : op.attributes()) {
    if (HasKind(attribute, AttrKind::kBlock)) blocks.push_back(attribute.block());
    if (!HasKind(attribute, AttrKind::kBlocks)) continue;
    blocks.insert(blocks.end(), attribute.blocks().begin(), attribute.blocks().end());
  }
  return blocks;
}

void RenumberSubBlocks(wire::Op& op, const std::vector<int32_t>& numbers) {
  for (wire::Attribute& attribute : *op.mutable_attributes()) {
    if (HasKind(attribute, AttrKind::kBlock)) attribute.set_block(numbers[attribute.block()]);
    if (!HasKind(attribute, AttrKind::kBlocks)) continue;
    for (int32_t& block : *attribute.mutable_blocks()) block = numbers[block];
  }
}

void Replace(std::string& name, const NameMap& names) {
  if (const auto found = names.find(name); found != names.end()) name = found->second;
}

template <typename Items, typename Test>
void EraseIf(Items& items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

template <typename Slots>
const std::string& FirstOf(const Slots& slots) {
  static const std::string none;
  for (const wire::Slot& slot : slots) {
    if (slot.name() == "X" || slot.name() == "Out" || slot.name() == "out") {
      return slot.variables().empty() ? none : slot.variables(0);
    }
  }
  return none;
}

}  // namespace

Document::Document(std::string_view bytes) {
  if (!program_.ParseFromString(std::string(bytes))) throw Error("its protobuf is malformed");
  for (const wire::Op& op : top().ops()) original_ops_.push_back(&op);
  for (const wire::Block& block : program_.blocks()) {
    for (const wire::Variable& variable : block.variables()) {
      current_names_.emplace(variable.name(), variable.name());
    }
    for (const wire::Op& op : block.ops()) {
      for (const int32_t index : SubBlocks(op)) {
        if (index < 0 || index >= program_.blocks_size()) throw Error("an op lacks its sub-block");
      }
    }
  }
}

std::string Document::Write() const {
  std::string bytes;
  if (!program_.SerializeToString(&bytes)) throw Error("it is larger than the limit of 2 GiB");
  return bytes;
}

const wire::Op* Document::OriginalOp(Location location) const {
  const bool is_known = location.kind() == Location::Kind::kLegacy && location.block() == 0 &&
                        location.op() < original_ops_.size();
  return is_known ? original_ops_[location.op()] : nullptr;
}

const std::string& Document::CurrentName(const std::string& original) const {
  const auto found = current_names_.find(original);
  return found != current_names_.end() ? found->second : original;
}

wire::Variable& Document::Variable(std::string_view name) {
  // Of two declarations the last counts.
  auto& variables = *top().mutable_variables();
  const auto found = std::find_if(variables.rbegin(), variables.rend(),
                                  [&](const wire::Variable& v) { return v.name() == name; });
  if (found == variables.rend()) throw Error(Quote(name) + " is no variable of its top block");
  return *found;
}

wire::Variable& Document::DeclareLike(std::string_view like, const std::string& name) {
  const wire::Variable& sample = Variable(like);
  wire::Variable& variable = *top().add_variables();
  variable.set_name(name);
  *variable.mutable_type() = sample.type();
  if (sample.stop_gradient()) variable.set_stop_gradient(true);
  return variable;
}

NameSet Document::Mentions() {
  NameSet names;
  for (wire::Block& block : *program_.mutable_blocks()) {
    for (wire::Op& op : *block.mutable_ops()) {
      ForEachName(op, [&](const std::string& name, bool /*is_written*/) { names.insert(name); });
    }
  }
  return names;
}

NameSet Document::Names() {
  NameSet names = Mentions();
  for (const wire::Block& block : program_.blocks()) {
    for (const wire::Variable& variable : block.variables()) names.insert(variable.name());
  }
  return names;
}

void Document::Walk(wire::Op& op, const std::function<void(wire::Op&)>& visit) {
  visit(op);
  std::vector<int32_t> pending = SubBlocks(op);
  std::set<int32_t> seen = {0};
  while (!pending.empty()) {
    const int32_t index = pending.back();
    pending.pop_back();
    if (!seen.insert(index).second) continue;
    for (wire::Op& inner : *program_.mutable_blocks(index)->mutable_ops()) {
      visit(inner);
      std::ranges::copy(SubBlocks(inner), std::back_inserter(pending));
    }
  }
}

void Document::Rename(const NameMap& names) {
  for (wire::Block& block : *program_.mutable_blocks()) {
    for (wire::Variable& variable : *block.mutable_variables()) {
      Replace(*variable.mutable_name(), names);
    }
    for (wire::Op& op : *block.mutable_ops()) RenameIn(op, names);
  }
  for (auto& [original, current] : current_names_) Replace(current, names);
}

void Document::DropUnusedBlocks() {
  std::vector<int32_t> numbers(program_.blocks_size(), -1);
  for (std::vector<int32_t> pending = {0}; !pending.empty();) {
    const int32_t index = pending.back();
    pending.pop_back();
    if (index < 0 || std::exchange(numbers[index], 0) == 0) continue;
    const wire::Block& block = program_.blocks(index);
    if (index > 0) pending.push_back(block.parent());
    pending.push_back(block.forward_block());
    for (const wire::Op& op : block.ops()) {
      std::ranges::copy(SubBlocks(op), std::back_inserter(pending));
    }
  }
  int32_t count = 0;
  for (int32_t index = 0; index < std::ssize(numbers); ++index) {
    if (numbers[index] < 0) continue;
    program_.mutable_blocks()->SwapElements(index, count);
    numbers[index] = count++;
  }
  program_.mutable_blocks()->DeleteSubrange(count, program_.blocks_size() - count);
  for (int32_t index = 0; index < count; ++index) {
    wire::Block& block = *program_.mutable_blocks(index);
    block.set_index(index);
    if (index > 0 && block.parent() > 0) block.set_parent(numbers[block.parent()]);
    if (block.forward_block() > 0) block.set_forward_block(numbers[block.forward_block()]);
    for (wire::Op& op : *block.mutable_ops()) RenumberSubBlocks(op, numbers);
  }
}

void Document::DropUnused() {
  original_ops_.clear();
  DropUnusedBlocks();
  DropUnusedWeights();
  const NameSet used = Mentions();
  EraseIf(*top().mutable_variables(),
          [&](const wire::Variable& variable) { return !used.contains(variable.name()); });
  for (auto& [original, current] : current_names_) {
    if (!used.contains(current)) current.clear();
  }
}

void Document::DropUnusedWeights() {
  const NameSet used = Mentions();
  for (wire::Block& block : *program_.mutable_blocks()) {
    EraseIf(*block.mutable_variables(), [&](const wire::Variable& variable) {
      return variable.persistable() && !used.contains(variable.name());
    });
  }
}

void ForEachName(wire::Op& op,
                 const std::function<void(std::string& name, bool is_written)>& visit) {
  for (const bool is_written : {false, true}) {
    for (wire::Slot& slot : is_written ? *op.mutable_outputs() : *op.mutable_inputs()) {
      for (std::string& name : *slot.mutable_variables()) {
        if (name != kEmptyName) visit(name, is_written);
      }
    }
  }
  for (wire::Attribute& attribute : *op.mutable_attributes()) {
    if (HasKind(attribute, AttrKind::kVar)) visit(*attribute.mutable_variable(), false);
    if (!HasKind(attribute, AttrKind::kVars)) continue;
    for (std::string& name : *attribute.mutable_variables()) visit(name, false);
  }
}

void RenameIn(wire::Op& op, const NameMap& names) {
  ForEachName(op, [&](std::string& name, bool /*is_written*/) { Replace(name, names); });
  for (wire::Attribute& attribute : *op.mutable_attributes()) {
    if (std::ranges::find(kNameLists, attribute.name()) != std::end(kNameLists)) {
      for (std::string& name : *attribute.mutable_texts()) Replace(name, names);
    } else if (attribute.name().ends_with(kScalesSuffix)) {
      std::string& name = *attribute.mutable_name();
      name.resize(name.size() - kScalesSuffix.size());
      Replace(name, names);
      name += kScalesSuffix;
    }
  }
}

bool HasSubBlock(const wire::Op& op) { return !SubBlocks(op).empty(); }

wire::Attribute* FindAttribute(wire::Op& op, std::string_view name) {
  wire::Attribute* last = nullptr;
  for (wire::Attribute& attribute : *op.mutable_attributes()) {
    if (attribute.name() == name) last = &attribute;
  }
  return last;
}

void SetAttribute(wire::Op& op, std::string_view name, const AttrValue& value) {
  wire::Attribute* const known = FindAttribute(op, name);
  wire::Attribute& attribute = known != nullptr ? *known : *op.add_attributes();
  if (!attribute.ParseFromString(Encode(name, value))) throw Error("an attribute is too large");
}

const std::string& FirstInput(const wire::Op& op) { return FirstOf(op.inputs()); }
const std::string& FirstOutput(const wire::Op& op) { return FirstOf(op.outputs()); }

wire::Op MakeOp(std::string_view type, std::string_view input, std::string_view output) {
  wire::Op op;
  op.mutable_type()->assign(type);
  op.add_inputs()->set_name("X");
  op.mutable_inputs(0)->add_variables()->assign(input);
  op.add_outputs()->set_name("Out");
  op.mutable_outputs(0)->add_variables()->assign(output);
  return op;
}

std::string FreshName(std::string_view name, NameSet& taken) {
  for (int number = 1;; ++number) {
    const auto [fresh, is_new] = taken.insert(fmt::format("{}_{}", name, number));
    if (is_new) return *fresh;
  }
}

void SetDims(wire::Variable& variable, std::span<const int64_t> dims) {
  if (variable.type().kind() != static_cast<int32_t>(VarKind::kTensor)) return;
  wire::Tensor& tensor = *variable.mutable_type()->mutable_dense()->mutable_tensor();
  tensor.clear_dims();
  for (const int64_t size : dims) tensor.add_dims(size);
}

}  // namespace pir::legacy
