#include "transform/engine/ranges.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "transform/engine/algebra.h"
#include "transform/engine/constants.h"

namespace pir::transform {
namespace {

// Results of these names give positions.
constexpr std::string_view kPositions[] = {"index", "indices", "inverse", "restore_index"};

bool HasFixedRows(Type type) { return type && !type.dims().empty() && type.dims()[0] >= 0; }

}  // namespace

bool IsDeclaredEmpty(Type type) {
  return std::ranges::count(type.dims(), 0) != 0 ||
         std::ranges::any_of(type.elements(),
                             [](Type each) { return each && IsDeclaredEmpty(each); });
}

Ranges::Known Ranges::Of(Value value) const {
  if (known_.empty()) {
    known_.resize(program_.context().value_count());
    Scan(*program_.block());
  }
  return value && value.id() < known_.size() ? known_[value.id()] : Known();
}

bool Ranges::MayBeNan(Value value) const { return HoldsFloats(value) && !Of(value).is_never_nan; }

bool Ranges::MayBeEmpty(Value value) const {
  return value.type() && (Of(value).is_sized_by_data || IsDeclaredEmpty(value.type()));
}

int64_t Ranges::SureSize(Value value, int64_t axis) const {
  return Of(value).has_false_size ? kDynamic : value.type().dims()[AxisOf(value, axis)];
}

void Ranges::Inherit(Value copy, Value original) {
  if (known_.empty()) return;
  const Known known = Of(original);
  known_.resize(std::max<size_t>(known_.size(), copy.id() + 1));
  known_[copy.id()] = known;
}

void Ranges::Scan(const Block& block) const {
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
      if (specs_.IsOverwritten(result)) known.is_never_nan = known.is_never_negative = false;
      if (!result.type().is(TypeKind::kTensor)) continue;
      known.is_never_nan |= result.type().dtype() <= DataType::kInt64;
      known.is_never_negative |= result.type().dtype() == DataType::kBool;
      known.is_sized_by_data &=
          known.has_false_size || std::ranges::count(result.type().dims(), kDynamic) != 0;
    }
  }
}

Ranges::Known Ranges::OfResult(const Operation& op, size_t index, Known operands) const {
  const OpSpec* const spec = specs_.Of(op);
  Known known{false, false, operands.is_sized_by_data, operands.has_false_size};
  if (spec == nullptr) return known;
  if (const auto numbers = NumbersIn(specs_, op.result(index))) {
    known.is_never_nan =
        std::ranges::none_of(*numbers, [](double each) { return std::isnan(each); });
    known.is_never_negative = std::ranges::all_of(*numbers, [](double each) { return each >= 0; });
  } else if (spec->Has(Trait::kMoves) && op.num_operands() > 0) {
    const size_t source =
        std::min<size_t>(spec->FindOperand("value").value_or(0), op.num_operands() - 1);
    known.is_never_nan = Of(op.operand(source)).is_never_nan;
    known.is_never_negative = Of(op.operand(source)).is_never_negative;
  } else if (spec->Has(Trait::kKeepsSign)) {
    const Attribute bias = op.attribute("bias");
    known.is_never_negative =
        operands.is_never_negative && (!bias || (bias.is_real() && bias.as_double() >= 0));
  } else if (index < spec->results.size()) {
    known.is_never_negative =
        spec->Has(Trait::kCounts) || std::ranges::count(kPositions, spec->results[index].name) != 0;
  }
  if (spec->Has(Trait::kSizedByData)) {
    known.is_sized_by_data = true;
    known.has_false_size |= HasFixedRows(op.result(0).type());
  }
  return known;
}

}  // namespace pir::transform
