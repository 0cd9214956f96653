// Kernels that read indices, axes and sizes otherwise in another release.
#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "transform/engine/constants.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

std::string_view DataName(const Rewriter& e) { return e.Optional("arr") ? "arr" : "x"; }
std::string_view IndexName(const Rewriter& e) {
  return e.Optional("indices") ? "indices" : "index";
}

// The size of each axis that the last axis of the index runs over.
Value LeadingSizes(Rewriter& e, Value x, Value index) {
  const int64_t count = Rank(index) > 0 ? index.type().dims().back() : kDynamic;
  if (count < 0) {
    const auto last = static_cast<int64_t>(AxisOf(index, -1));
    const Value shape = ShapeOf(e, x);
    return e.Emit("slice", {shape, e.Integers({0}), Span(e, ShapeOf(e, index), last, last + 1)},
                  {{"axes", Dims{0}}, {"infer_flags", Dims{kDynamic}}});
  }
  std::vector<int64_t> sizes;
  for (int64_t axis = 0; axis < count; ++axis) sizes.push_back(e.ranges().SureSize(x, axis));
  return std::ranges::count(sizes, kDynamic) == 0 ? e.Integers(sizes)
                                                  : Span(e, ShapeOf(e, x), 0, count);
}

Value SizeOfAxis(Rewriter& e, Value x, Value index) {
  int64_t axis = e.spec().FindAttribute("axis") != nullptr ? e.Get("axis").as_int() : 0;
  if (const Value given = e.Optional("axis")) {
    const std::optional<double> number = e.NumberIn(given);
    if (!number || std::isnan(*number)) {
      const Value rank = e.Number(static_cast<double>(Rank(x)), Dtype(given));
      const Value position = Reshaped(e, e.Emit("remainder", {given, rank}), {1});
      const Value size = e.Emit("gather", {ShapeOf(e, x), position, e.Scalar(0, DataType::kInt32)});
      return Rank(index) == 0 ? Element(e, size, 0) : size;
    }
    axis = static_cast<int64_t>(std::clamp(*number, -1e9, 1e9));
  }
  const int64_t size = e.ranges().SureSize(x, axis);
  if (size >= 0) return e.Number(static_cast<double>(std::max<int64_t>(size, 1)), Dtype(index));
  const auto at = static_cast<int64_t>(AxisOf(x, axis));
  return Rank(index) == 0 ? Element(e, ShapeOf(e, x), at) : Span(e, ShapeOf(e, x), at, at + 1);
}

// The remainder takes the sign of the size.
Results WrapIndices(Rewriter& e) {
  const Value x = e.Input(DataName(e));
  const Value index = e.Input(IndexName(e));
  if (!e.ranges().MayBeNegative(index) || Rank(x) == 0 ||
      std::ranges::count(index.type().dims(), 0) != 0)
    return {};
  const bool is_tuple = e.spec().short_name().find("_nd") != std::string_view::npos;
  const Value size = is_tuple ? LeadingSizes(e, x, index) : SizeOfAxis(e, x, index);
  e.SetOperand(IndexName(e), e.Emit("remainder", {index, e.Cast(size, Dtype(index))}));
  return {};
}

// Swapping the axes mirrors the matrix.
template <bool kKeepsOrder>
Results SortAxes(Rewriter& e) {
  const Attribute first = e.Get("axis1");
  const Attribute second = e.Get("axis2");
  const int64_t offset = e.Get("offset").as_int();
  const Value x = e.Input("x");
  if (offset == 0 || AxisOf(x, first.as_int()) < AxisOf(x, second.as_int())) return {};
  e.Set("axis1", second);
  e.Set("axis2", first);
  if (kKeepsOrder) e.Set("offset", -offset);
  return {};
}

// Ellipses line up at their last axes, as in broadcasting.
Results SpellOutEllipsis(Rewriter& e) {
  constexpr std::string_view kEllipsis = "...";
  const std::string_view equation = e.Get("equation").as_string();
  const size_t arrow = equation.find("->");
  if (equation.find(kEllipsis) == std::string_view::npos || arrow == std::string_view::npos)
    return {};
  std::string spare;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    if (equation.find(letter) == std::string_view::npos) spare += letter;
  }
  std::string spelled;
  size_t widest = 0;
  const auto spell = [&](std::string_view term, size_t width) {
    const size_t at = term.find(kEllipsis);
    if (at == std::string_view::npos) return void(spelled += term);
    if (width > spare.size()) throw Error("its equation does not fit its operands");
    widest = std::max(widest, width);
    spelled.append(term, 0, at)
        .append(spare, spare.size() - width)
        .append(term, at + kEllipsis.size());
  };
  std::string_view terms = equation.substr(0, arrow);
  const Type operands = e.Optional("x").type();
  for (const Type operand : operands.elements()) {
    const std::string_view term = terms.substr(0, terms.find(','));
    terms.remove_prefix(std::min(terms.size(), term.size() + 1));
    spell(term, (operand ? operand.dims().size() : 0) + kEllipsis.size() - term.size());
    spelled += ',';
  }
  if (!spelled.empty()) spelled.pop_back();
  spell(equation.substr(arrow), widest);
  e.Set("equation", spelled);
  return {};
}

Results EmptyRange(Rewriter& e) {
  const auto start = e.NumberIn(e.Input("start"));
  const auto end = e.NumberIn(e.Input("end"));
  const auto step = e.NumberIn(e.Input("step"));
  if (start && end && step && (*end - *start) * *step < 0) e.SetOperand("end", e.Input("start"));
  return {};
}

template <bool kHasAxisInTarget>
Results ReshapeStatus(Rewriter& e) {
  if (Rank(e.Input("x")) != 2 || e.op().results().back().use_empty()) return {};
  std::vector<Type> types = e.op().result_types();
  const std::vector<int64_t> given(kHasAxisInTarget ? 1 : 0, 1);
  types.back() = Type::Tensor(e.context(), types.back().dtype(), given);
  Results results = e.Variant(e.spec().short_name(), e.op().operands(), {}, types);
  // Paddle 2 declares the size 0, and gives one element.
  if (!kHasAxisInTarget)
    e.op().results().back().set_type(
        Type::Tensor(e.context(), types.back().dtype(), {&kDynamic, 1}));
  results.back() = Reshaped(e, results.back(), std::vector<int64_t>(1 - given.size(), 1));
  return results;
}

// A tensor that is always empty has a warning of its own.
Results WarnOfEmpty(Rewriter& e) {
  const Operation& op = e.op();
  bool is_due = false;
  for (size_t i = 0; i < op.num_operands(); ++i)
    is_due |= !e.spec().operands[i].is_mutable_attribute() &&
              e.ranges().MayBeEmpty(op.operand(i)) && !IsDeclaredEmpty(op.operand(i).type());
  // Only broadcasting fails, and it is not needed between tensors of one type.
  const bool is_plain = e.Optional("y") && e.Optional("x").type() == e.Optional("y").type() &&
                        e.spec().attributes.empty();
  if (is_due && !is_plain) {
    e.Warn(
        "it fails if its input has no elements, as it may here; other inputs give the same, and "
        "Paddle 3.1 or later takes these too");
  }
  return {};
}

}  // namespace

Patterns IndexRemedies() {
  return {
      {"empty-input", InTarget(Quirk::kRefusesEmpty), "", WarnOfEmpty},
      {"negative-index", InTarget(Quirk::kNoNegativeIndex),
       "a negative index is counted from the end", WrapIndices},
      {"ascending-axes", InSource(Quirk::kUnorderedAxes),
       "its axes are still taken in ascending order", SortAxes<false>},
      {"mirrored-axes", InTarget(Quirk::kUnorderedAxes),
       "its axes are sorted, and its offset mirrored", SortAxes<true>},
      {"ellipsis", InSource(Quirk::kReadsEllipsis), "its ellipsis is spelled out",
       SpellOutEllipsis},
      {"empty-range", InTarget(Quirk::kOrderedRange), "an empty range ends where it starts",
       EmptyRange},
      {"unfilled-index", InTarget(Quirk::kUnfilledIndex), "",
       [](Rewriter& e) {
         if (!e.op().results().back().use_empty())
           e.Warn("its list of sizes gets no value, for any input; its other result is the same");
         return Results();
       }},
      {"status-vector", InSource(Quirk::kStatusOfRankOne), "its status keeps the shape [1]",
       ReshapeStatus<false>},
      {"status-scalar", InTarget(Quirk::kStatusOfRankOne), "its status keeps rank 0",
       ReshapeStatus<true>},
  };
}

}  // namespace pir::transform
