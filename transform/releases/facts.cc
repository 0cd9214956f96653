#include "transform/releases/facts.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "ir/spec/op_spec.h"
#include "transform/releases/algebra.h"
#include "transform/releases/constants.h"

namespace pir::transform {
namespace {

// Their results hold only elements of their first operand.
constexpr std::string_view kMovers[] = {
    "assign",         "cast",      "concat",       "expand",        "flatten", "flip",
    "gather",         "gather_nd", "index_select", "reshape",       "slice",   "split",
    "split_with_num", "squeeze",   "stack",        "strided_slice", "tile",    "transpose",
    "unbind",         "unsqueeze", "unstack",      "masked_select"};
// They give no negative number from operands that hold none.
constexpr std::string_view kSignKeepers[] = {"add",     "arange",       "clip",
                                             "combine", "floor_divide", "maximum",
                                             "minimum", "multiply",     "remainder"};
// They give sizes, counts or positions.
constexpr std::string_view kCounters[] = {"abs",     "argmax", "argmin", "nms",
                                          "nonzero", "numel",  "shape",  "shape64"};
constexpr std::string_view kPositions[] = {"index", "indices", "inverse", "restore_index"};

bool IsAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool HasFixedRows(Type type) { return type && !type.dims().empty() && type.dims()[0] >= 0; }

}  // namespace

bool IsDeclaredEmpty(Type type) {
  return std::ranges::count(type.dims(), 0) != 0 ||
         std::ranges::any_of(type.elements(),
                             [](Type each) { return each && IsDeclaredEmpty(each); });
}

Facts::Known Facts::Of(Value value) const {
  if (known_.empty()) {
    known_.resize(program_.context().value_count());
    Scan(*program_.block());
  }
  return value && value.id() < known_.size() ? known_[value.id()] : Known();
}

bool Facts::MayBeNan(Value value) const { return IsFloat(value) && !Of(value).is_never_nan; }

bool Facts::MayBeEmpty(Value value) const {
  return value.type() && (Of(value).is_sized_by_data || IsDeclaredEmpty(value.type()));
}

int64_t Facts::SureSize(Value value, int64_t axis) const {
  return Of(value).has_false_size ? kDynamic : value.type().dims()[AxisOf(value, axis)];
}

void Facts::Inherit(Value copy, Value original) {
  if (known_.empty()) return;
  const Known known = Of(original);
  known_.resize(std::max<size_t>(known_.size(), copy.id() + 1));
  known_[copy.id()] = known;
}

void Facts::Scan(const Block& block) const {
  for (const Operation& op : block) {
    Known all{.is_never_nan = true, .is_never_negative = true};
    const auto meet = [&](Value value) {
      const Known known = Of(value);
      all = {all.is_never_nan && known.is_never_nan,
             all.is_never_negative && known.is_never_negative,
             all.is_sized_by_data || known.is_sized_by_data,
             all.has_false_size || known.has_false_size};
    };
    std::ranges::for_each(op.operands(), meet);
    for (size_t i = 0; i < op.num_regions(); ++i) {
      const Block& body = op.region(i).block();
      for (const Value argument : body.args())
        known_[argument.id()] = {false, false, all.is_sized_by_data, all.has_false_size};
      Scan(body);
      if (!body.empty()) std::ranges::for_each(body.last()->operands(), meet);
    }
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Value result = op.result(i);
      Known& known = known_[result.id()] = OfResult(op, i, all);
      if (IsOverwritten(result)) known.is_never_nan = known.is_never_negative = false;
      if (!result.type().is(TypeKind::kTensor)) continue;
      known.is_never_nan |= result.type().dtype() <= DataType::kInt64;
      known.is_never_negative |= result.type().dtype() == DataType::kBool;
      known.is_sized_by_data &=
          known.has_false_size || std::ranges::count(result.type().dims(), kDynamic) != 0;
    }
  }
}

Facts::Known Facts::OfResult(const Operation& op, size_t index, Known operands) const {
  const std::string_view name = op.name().substr(op.name().find('.') + 1);
  const OpSpec* const spec = specs_.Find(op.name(), program_.release());
  Known known{false, false, operands.is_sized_by_data, operands.has_false_size};
  if (const auto numbers = NumbersIn(op.result(index))) {
    known.is_never_nan =
        std::ranges::none_of(*numbers, [](double each) { return std::isnan(each); });
    known.is_never_negative = std::ranges::all_of(*numbers, [](double each) { return each >= 0; });
  } else if (IsAmong(name, kMovers) && op.num_operands() > 0) {
    known.is_never_nan = Of(op.operand(0)).is_never_nan;
    known.is_never_negative = Of(op.operand(0)).is_never_negative;
  } else if (IsAmong(name, kSignKeepers)) {
    known.is_never_negative = operands.is_never_negative;
  } else if (name == "scale") {
    const Attribute bias = op.attribute("bias");
    known.is_never_negative = operands.is_never_negative && bias.is_real() && bias.as_double() >= 0;
  } else if (name == "full_like" && op.num_operands() == 2) {
    known.is_never_nan = Of(op.operand(1)).is_never_nan;
    known.is_never_negative = Of(op.operand(1)).is_never_negative;
  } else if (spec != nullptr && index < spec->results.size()) {
    known.is_never_negative =
        IsAmong(name, kCounters) || IsAmong(spec->results[index].name, kPositions);
  }
  if (spec != nullptr && spec->Has(Trait::kSizedByData)) {
    known.is_sized_by_data = true;
    known.has_false_size |= HasFixedRows(op.result(0).type());
  }
  return known;
}

}  // namespace pir::transform
