#include "transform/engine/integer.h"

#include <algorithm>

#include <pirkit/ir/diagnostic.h>

#include "transform/engine/algebra.h"
#include "transform/engine/constants.h"

namespace pir::transform {
namespace {

// Paddle's own bounds are of this dtype, and Lite has every kernel for it.
constexpr DataType kBound = DataType::kInt32;

int64_t Bounded(double number) {
  return number >= INT32_MAX   ? INT32_MAX
         : number > -INT32_MAX ? static_cast<int64_t>(number)
                               : -INT32_MAX;
}

// The tensors that a list was put together from, if it has one for each item.
std::vector<Value> PartsOf(Value list, size_t count) {
  const Operation* maker = list.defining_op();
  if (maker != nullptr && maker->name() == "pd_op.stack" && maker->num_operands() == 1)
    maker = maker->operand(0).defining_op();
  if (maker != nullptr && maker->name() == "builtin.combine" && maker->num_operands() == count)
    return maker->operands();
  return count == 1 && list.type().is(TypeKind::kTensor) ? std::vector{list} : std::vector<Value>();
}

}  // namespace

std::vector<std::optional<int64_t>> Integers::KnownItems(Value list, size_t count) const {
  std::vector<std::optional<int64_t>> items(count);
  const auto numbers = e_.NumbersIn(list);
  const std::vector<Value> parts = PartsOf(list, count);
  for (size_t i = 0; i < count; ++i) {
    if (numbers && numbers->size() == count) {
      items[i] = Bounded((*numbers)[i]);
    } else if (const auto number = parts.empty() ? std::nullopt : e_.NumberIn(parts[i])) {
      items[i] = Bounded(*number);
    }
  }
  return items;
}

Integer Integers::Item(Value list, size_t count, size_t index) {
  if (const auto known = KnownItems(list, count)[index]) return {known};
  if (const std::vector<Value> parts = PartsOf(list, count); !parts.empty())
    return {{}, parts[index]};
  const std::vector<Value> whole = PartsOf(list, 1);
  if (whole.empty() || !whole[0].type().is(TypeKind::kTensor) || Rank(whole[0]) != 1)
    throw Error("a list of its bounds cannot be taken apart");
  const auto at = static_cast<int64_t>(index);
  return {{}, Span(e_, whole[0], at, at + 1)};
}

Value Integers::List(const std::vector<Integer>& items) {
  std::vector<int64_t> numbers;
  for (const Integer& item : items) {
    if (item.known) numbers.push_back(*item.known);
  }
  if (numbers.size() == items.size()) return e_.Integers(numbers);
  std::vector<Value> tensors;
  tensors.reserve(items.size());
  for (const Integer& item : items) tensors.push_back(Tensor(item));
  return e_.List(tensors);
}

Value Integers::Tensor(Integer number) {
  if (number.known)
    return e_.Scalar(static_cast<double>(Bounded(static_cast<double>(*number.known))), kBound);
  if (!number.tensor.type().is(TypeKind::kTensor)) throw Error("a bound is no dense tensor");
  const Value narrow = e_.Cast(number.tensor, kBound);
  return Rank(narrow) == 1 ? narrow : Reshaped(e_, narrow, {1});
}

Integer Integers::SizeOf(Value x, int64_t axis, int64_t declared) {
  if (declared >= 0) return {std::min(declared, kFar)};
  return {{}, Span(e_, ShapeOf(e_, x), axis, axis + 1)};
}

Integer Integers::Add(Integer a, Integer b) {
  if (a.known && b.known) return {*a.known + *b.known};
  return {{}, e_.Emit("add", {Tensor(a), Tensor(b)})};
}

Integer Integers::Negate(Integer a) {
  if (a.known) return {-*a.known};
  return {{}, e_.Emit("subtract", {Tensor({0}), Tensor(a)})};
}

Integer Integers::Min(Integer a, Integer b) {
  if (a.known && b.known) return {std::min(*a.known, *b.known)};
  return {{}, e_.Emit("minimum", {Tensor(a), Tensor(b)})};
}

Integer Integers::Max(Integer a, Integer b) {
  if (a.known && b.known) return {std::max(*a.known, *b.known)};
  return {{}, e_.Emit("maximum", {Tensor(a), Tensor(b)})};
}

Integer Integers::IfLess(Integer a, Integer b, Integer then, Integer otherwise) {
  if (a.known && b.known) return *a.known < *b.known ? then : otherwise;
  if (then == otherwise) return then;
  const Value is_less = e_.Emit("less_than", {Tensor(a), Tensor(b)});
  return {{}, e_.Emit("where", {is_less, Tensor(then), Tensor(otherwise)})};
}

}  // namespace pir::transform
