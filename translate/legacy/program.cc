#include "translate/legacy/program.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

std::span<const Name> ArgsOf(const std::pmr::vector<Slot>& slots, std::string_view name) {
  for (const Slot& slot : slots) {
    if (slot.name == name) return slot.args;
  }
  return {};
}

Name First(std::span<const Name> args, std::string_view side, std::string_view slot) {
  if (args.empty()) throw Error(fmt::format("the {} {} is missing", side, Quote(slot)));
  return args[0];
}

void SetSlot(std::pmr::vector<Slot>& slots, std::string_view name, const std::vector<Name>& args) {
  auto slot =
      std::find_if(slots.begin(), slots.end(), [&](const Slot& s) { return s.name >= name; });
  if (slot == slots.end() || slot->name != name) slot = slots.insert(slot, {name});
  slot->args.assign(args.begin(), args.end());
}

[[noreturn]] void ThrowWrongSort(const Attr& attr, std::string_view wanted) {
  throw Error(fmt::format("the attribute {} must be {}", Quote(attr.name), wanted));
}

Number NumberOf(const Attr& attr) {
  if (IsList(attr.kind) || IsText(attr.kind)) ThrowWrongSort(attr, "a number");
  return attr.Decode().numbers[0];
}

}  // namespace

std::span<const Name> Op::Input(std::string_view slot) const { return ArgsOf(inputs, slot); }
std::span<const Name> Op::Output(std::string_view slot) const { return ArgsOf(outputs, slot); }
Name Op::OnlyInput(std::string_view slot) const { return First(Input(slot), "input", slot); }
Name Op::OnlyOutput(std::string_view slot) const { return First(Output(slot), "output", slot); }
void Op::SetInput(std::string_view slot, const std::vector<Name>& args) {
  SetSlot(inputs, slot, args);
}
void Op::SetOutput(std::string_view slot, const std::vector<Name>& args) {
  SetSlot(outputs, slot, args);
}

const Attr* Op::FindAttr(std::string_view name) const {
  // From the back, because in Paddle a later attribute replaces an earlier one of its name.
  for (size_t i = attrs.size(); i-- > 0;) {
    if (attrs[i].name == name) return &attrs[i];
  }
  return nullptr;
}

int64_t Op::GetInt(std::string_view name, int64_t fallback) const {
  const Attr* const attr = FindAttr(name);
  return attr != nullptr ? NumberOf(*attr).integer : fallback;
}

bool Op::GetBool(std::string_view name, bool fallback) const {
  return GetInt(name, fallback ? 1 : 0) != 0;
}

double Op::GetReal(std::string_view name, double fallback) const {
  const Attr* const attr = FindAttr(name);
  return attr != nullptr ? NumberOf(*attr).real : fallback;
}

std::string_view Op::GetString(std::string_view name, std::string_view fallback) const {
  const Attr* const attr = FindAttr(name);
  if (attr == nullptr) return fallback;
  if (attr->kind != AttrKind::kString) ThrowWrongSort(*attr, "a string");
  return attr->Decode().texts[0];
}

std::vector<int64_t> Op::GetInts(std::string_view name) const {
  const Attr* const attr = FindAttr(name);
  if (attr == nullptr) return {};
  const AttrValue value = attr->Decode();
  if (!value.texts.empty()) ThrowWrongSort(*attr, "a list of integers");
  std::vector<int64_t> integers;
  integers.reserve(value.numbers.size());
  for (const Number& number : value.numbers) integers.push_back(number.integer);
  return integers;
}

void Op::RemoveAttr(std::string_view name) {
  std::erase_if(attrs, [&](const Attr& attr) { return attr.name == name; });
}

Var& Block::Declare(Var var) {
  if (const Var* const known = Find(var.name)) return vars_[known - vars_.data()] = std::move(var);
  const uint32_t id = var.name.id();
  if (vars_.empty()) first_id_ = id;
  if (in_order_ == vars_.size() && id == first_id_ + in_order_) {
    ++in_order_;
  } else {
    positions_.emplace(id, vars_.size());
  }
  return vars_.emplace_back(std::move(var));
}

const Var* Block::FindOutOfOrder(Name name) const {
  if (positions_.empty()) return nullptr;
  const auto found = positions_.find(name.id());
  return found == positions_.end() ? nullptr : &vars_[found->second];
}

Name Program::FindName(std::string_view text) const {
  const auto found = names_.find(HashedText(text));
  return found == names_.end() ? Name() : *found;
}

Name Program::Intern(std::string_view text) {
  const Name known = FindName(text);
  return known ? known : InternView(HashedText(Keep(text)));
}

Name Program::InternView(const HashedText& text) {
  const Name fresh(text.text, name_count());
  return *names_.lazy_emplace(text, [&](const auto& construct) { construct(fresh); });
}

const Var* Program::FindOuterVar(size_t block, Name name) const {
  for (auto outer = static_cast<int32_t>(block); outer >= 0; outer = blocks[outer].parent) {
    if (const Var* const var = blocks[outer].Find(name)) return var;
    for (int32_t seen = blocks[outer].forward; seen > 0; seen = blocks[seen].parent) {
      if (const Var* const var = blocks[seen].Find(name)) return var;
    }
  }
  return nullptr;
}

Var* Program::FindVar(size_t block, Name name) {
  return const_cast<Var*>(std::as_const(*this).FindVar(block, name));
}

void Program::SetAttr(Op& op, std::string_view name, const AttrValue& value) {
  const Attr attr{Keep(name), Keep(Encode(name, value)), value.kind};
  op.RemoveAttr(name);
  op.attrs.push_back(attr);
}

}  // namespace pir::legacy
