#include "translate/backward/slices.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <pirkit/ir/builder.h>
#include <pirkit/ir/diagnostic.h>

#include "translate/backward/lower.h"
#include "translate/legacy/attribute.h"
#include "translate/releases/constants.h"

namespace pir::backward {
namespace {

using releases::Expansion;
using enum DataType;

// An operand with one integer for each axis: a constant, a vector of tensors or one tensor.
class IntegerList {
 public:
  IntegerList(Value list, size_t size) : list_(list), known_(size) {
    const Attribute constant = releases::ConstantOf(list);
    const Operation* const maker = list.defining_op();
    if (constant.is(AttrKind::kArray) && constant.as_array().size() == size) {
      for (size_t i = 0; i < size; ++i) known_[i] = constant.as_array()[i].as_int();
    } else if (maker != nullptr && maker->name() == "builtin.combine" &&
               maker->num_operands() == size) {
      parts_ = maker->operands();
    } else if (size == 1 && list.type().is(TypeKind::kTensor)) {
      parts_ = {list};
    }
    for (size_t i = 0; i < parts_.size(); ++i) {
      if (const auto number = NumberIn(parts_[i])) known_[i] = IntegerOf(*number);
    }
  }

  std::optional<int64_t> known(size_t index) const { return known_[index]; }

  // A tensor that holds one item.
  Value Item(Expansion& e, size_t index) const {
    if (!parts_.empty()) return parts_[index];
    if (known_[index]) return e.Integers({&*known_[index], 1});
    Value whole = list_;
    const Operation* const maker = list_.defining_op();
    if (maker != nullptr && maker->name() == "builtin.combine" && maker->num_operands() == 1)
      whole = maker->operand(0);
    if (whole.type().dims().empty()) throw Error("a list of bounds cannot be taken apart");
    const auto at = static_cast<int64_t>(index);
    return Cut(e, whole, 0, at, at + 1, 1, 1);
  }

 private:
  static int64_t IntegerOf(double number) {
    return legacy::Number::Real(std::clamp(number, -0x1p62, 0x1p62)).integer;
  }

  Value list_;
  std::vector<std::optional<int64_t>> known_;
  std::vector<Value> parts_;
};

// -1 if the stride is negative and `end` lies before the first element of the axis, or else `end`.
Value ChooseEnd(Expansion& e, Value x, int64_t axis, Value end, Value stride) {
  const int64_t rank[] = {std::ssize(x.type().dims())};
  const Value shape = e.Emit("shape", {x}, Type::Tensor(e.context(), kInt32, rank));
  const Value size = e.Cast(Cut(e, shape, 0, axis, axis + 1, 1, 1), kInt64);
  const Value zero = e.Number(0, kInt64);
  const Value first = e.Map("subtract", {zero, size});
  // `where` does not broadcast, so the end takes the rank of what it is compared with.
  end = e.Map("add", {e.Cast(end, kInt64), e.FullLike(size, 0, kInt64)});
  const Value is_before = e.Map("less_than", {end, first}, kBool);
  const Value is_backward = e.Map("less_than", {e.Cast(stride, kInt64), zero}, kBool);
  return e.Map("where",
               {e.Map("logical_and", {is_before, is_backward}), e.FullLike(end, -1, kInt64), end});
}

}  // namespace

Value Cut(Expansion& e, Value x, int64_t axis, int64_t start, int64_t end, int64_t step,
          int64_t count) {
  std::vector<int64_t> dims(x.type().dims().begin(), x.type().dims().end());
  dims[static_cast<size_t>(axis)] = count;
  const auto one = [&](int64_t item) { return e.Integers({&item, 1}); };
  return e.Emit("strided_slice", {x, one(start), one(end), one(step)},
                Type::Tensor(e.context(), x.type().dtype(), dims),
                {{"axes", Attribute::IntArray(e.context(), {&axis, 1})}});
}

void EndBackwardSlices(Expansion& e, Operation& op) {
  const Value x = e.Optional("x");
  if (!x.type().is(TypeKind::kTensor)) return;
  const auto dims = x.type().dims();
  CountAxesFromFront(e, op);
  const std::vector<int64_t> axes = e.GetIntegers("axes");
  if (axes.size() > dims.size()) throw Error("it names more axes than 'x' has");
  const IntegerList ends(e.Optional("ends"), axes.size());
  const IntegerList strides(e.Optional("strides"), axes.size());

  // For each axis the new end: a number, a tensor, or neither if the old one stays.
  std::vector<std::optional<int64_t>> numbers;
  std::vector<Value> chosen(axes.size());
  bool is_changed = false;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (axes[i] < 0 || axes[i] >= std::ssize(dims)) throw Error("an axis is out of range");
    const int64_t size = dims[axes[i]];
    const std::optional<int64_t> end = numbers.emplace_back(ends.known(i));
    if (strides.known(i).value_or(-1) >= 0 || (end && *end >= -std::max<int64_t>(size, 1)))
      continue;
    is_changed = true;
    if (strides.known(i) && end && (size >= 0 || *end <= -INT32_MAX)) {
      numbers[i] = -1;
    } else {
      numbers[i].reset();
      const Value given = ends.Item(e, i);
      chosen[i] = ChooseEnd(e, x, axes[i], given, strides.Item(e, i));
    }
  }
  if (!is_changed) return;

  // Other ops may read the old list, so this one gets its own.
  const size_t operand = op.num_operands() - 2;
  std::vector<int64_t> constant;
  for (const std::optional<int64_t> number : numbers) {
    if (number) constant.push_back(*number);
  }
  if (constant.size() == axes.size()) return op.set_operand(operand, e.Integers(constant));
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!chosen[i]) chosen[i] = numbers[i] ? e.Integers({&*numbers[i], 1}) : ends.Item(e, i);
  }
  op.set_operand(operand, Builder::Before(op).Combine(chosen));
}

}  // namespace pir::backward
