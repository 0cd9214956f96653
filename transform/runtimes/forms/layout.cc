// Uses of ops that make, move and select elements that some runtime gets wrong.
#include <algorithm>
#include <cmath>
#include <functional>

#include "ir/base/dtypes.h"
#include "transform/runtimes/forms/squeezes.h"
#include "transform/runtimes/use.h"

namespace pir::transform {
namespace layout_forms {
namespace {

using Numbers = std::vector<double>;

std::span<const int64_t> DimsOf(Value x) {
  return x.type().is(TypeKind::kTensor) ? x.type().dims() : std::span<const int64_t>();
}
std::span<const int64_t> DataDims(const OpUse& use) {
  return DimsOf(use.op().num_operands() > 0 ? use.op().operand(0) : Value());
}
Numbers NumbersOf(const OpUse& use, std::string_view field) {
  return use.Numbers(field).value_or(Numbers());
}

// NaN stands for a number that is known only at run time, and compares false with any.
double At(const Numbers& numbers, size_t index) {
  return index < numbers.size() ? numbers[index] : std::nan("");
}
double SizeAt(std::span<const int64_t> dims, double axis) {
  const auto rank = static_cast<double>(dims.size());
  if (axis < 0) axis += rank;
  const int64_t size = axis >= 0 && axis < rank ? dims[static_cast<size_t>(axis)] : kDynamic;
  return size < 0 ? std::nan("") : static_cast<double>(size);
}

struct SlicedAxis {
  double start;
  double end;
  double step;
  double size;
};

bool SlicesAny(const OpUse& use, bool (*holds)(const SlicedAxis& axis)) {
  const Numbers axes = NumbersOf(use, "axes");
  const Numbers starts = NumbersOf(use, "starts");
  const Numbers ends = NumbersOf(use, "ends");
  const Numbers steps = NumbersOf(use, use.Operand("steps") ? "steps" : "strides");
  for (size_t i = 0; i < axes.size(); ++i) {
    if (holds({At(starts, i), At(ends, i), At(steps, i), SizeAt(DataDims(use), axes[i])}))
      return true;
  }
  return false;
}

bool RunsBackToFirst(const SlicedAxis& axis) {
  return axis.step < 0 && (axis.end < 0 || std::isnan(axis.end));
}
bool RunsBack(const SlicedAxis& axis) { return axis.step < 0; }
bool RunsBackOddly(const SlicedAxis& axis) {
  const bool is_plain = axis.step == -1 && axis.start >= 0 && axis.start < axis.size &&
                        axis.end >= -1 && axis.end < axis.start;
  return axis.step < 0 && !is_plain;
}
bool CountsFromOpenEnd(const SlicedAxis& axis) {
  return std::isnan(axis.size) && (axis.start < 0 || axis.end < 0);
}
bool EndsPastAxis(const SlicedAxis& axis) { return axis.end > axis.size && axis.end != INT32_MAX; }

bool BroadcastsPastDroppedAxis(const OpUse& use) {
  const Value values = use.Operand("values");
  const size_t rank = values ? DimsOf(values).size() : NumbersOf(use, "shape").size();
  const size_t dropped = NumbersOf(use, "decrease_axes").size();
  return dropped > 0 && rank + dropped < DataDims(use).size();
}

bool HasValuesOfHigherRank(const OpUse& use) {
  return DimsOf(use.Operand("values")).size() > DataDims(use).size();
}

// Whether two tensors are known to differ in size on another axis than `but`.
bool Differ(Value a, Value b, double but) {
  const auto rank = static_cast<double>(DimsOf(a).size());
  for (size_t i = 0; i < DimsOf(a).size(); ++i) {
    const auto axis = static_cast<double>(i);
    if (axis != but && axis != but + rank &&
        std::islessgreater(SizeAt(DimsOf(a), axis), SizeAt(DimsOf(b), axis)))
      return true;
  }
  return false;
}

bool HasIntricateMask(const OpUse& use) {
  const Type list = use.Operand("indices").type();
  if (!list.is(TypeKind::kVector)) return false;
  const auto is_mask = [](Type index) {
    return index.is(TypeKind::kTensor) && index.dtype() == DataType::kBool;
  };
  if (std::ranges::none_of(list.elements(), is_mask)) return false;
  return list.elements()[0].dims().size() != DataDims(use).size() ||
         std::ranges::any_of(DimsOf(use.Operand("value")), [](int64_t size) { return size != 1; });
}

bool InsertsOutOfOrder(const OpUse& use) {
  const Numbers axes = NumbersOf(use, "axis");
  return axes.size() > 1 &&
         (axes[0] < 0 || std::ranges::adjacent_find(axes, std::greater_equal()) != axes.end());
}

bool NamesLargerAxis(const OpUse& use) {
  return std::ranges::any_of(NumbersOf(use, "axis"),
                             [&](double axis) { return SizeAt(DataDims(use), axis) > 1; });
}

bool HasMoreCounts(const OpUse& use) {
  return !DataDims(use).empty() && use.op().num_results() > 0 &&
         DimsOf(use.op().result(0)).size() > DataDims(use).size();
}

bool RollsPastAxis(const OpUse& use) {
  const Numbers axes = NumbersOf(use, "axis");
  const Numbers shifts = NumbersOf(use, "shifts");
  for (size_t i = 0; i < axes.size(); ++i) {
    if (std::abs(At(shifts, i)) > SizeAt(DataDims(use), axes[i])) return true;
  }
  return false;
}

bool PadsDepth(const OpUse& use) {
  const Numbers widths = NumbersOf(use, "paddings");
  return At(widths, 4) > 0 || At(widths, 5) > 0;
}

bool InfersEmptyShape(const OpUse& use) {
  return std::ranges::count(DataDims(use), 0) != 0 &&
         std::ranges::any_of(NumbersOf(use, "shape"), [](double size) { return size < 0; });
}

bool ConvertsValue(const OpUse& use) {
  const Type value = use.Operand("value").type();
  return value.is(TypeKind::kTensor) && !use.Numbers("value") && use.op().num_results() > 0 &&
         use.op().result(0).type().is(TypeKind::kTensor) &&
         value.dtype() != use.op().result(0).type().dtype();
}

bool FillsInexactInteger(const OpUse& use) {
  const Attribute dtype = use.op().attribute("dtype");
  const double value = At(NumbersOf(use, "value"), 0);
  return dtype.is(AttrKind::kDataType) && IsInteger(dtype.as_dtype()) &&
         std::abs(value) <= 0x1p63 && static_cast<float>(value) != value;
}

constexpr std::string_view kSlices = "strided_slice set_value set_value_with_tensor";
constexpr std::string_view kStores = "set_value set_value_with_tensor";

}  // namespace
}  // namespace layout_forms

Forms LayoutForms() {
  using namespace layout_forms;
  return {
      {"back-to-first", kSlices,
       "where it runs backward to an end that counts from the last element",
       [](const OpUse& use) { return SlicesAny(use, RunsBackToFirst); }},
      {"odd-backward", kSlices,
       "where it runs backward, other than one by one between known positions of a vector",
       [](const OpUse& use) {
         return SlicesAny(use, DataDims(use).size() > 1 ? RunsBack : RunsBackOddly);
       }},
      {"from-open-end", kSlices, "where a bound counts from the end of an axis of open size",
       [](const OpUse& use) { return SlicesAny(use, CountsFromOpenEnd); }},
      {"index-from-end", kStores, "where an index counts from the end of its axis",
       [](const OpUse& use) {
         return !NumbersOf(use, "decrease_axes").empty() &&
                SlicesAny(use, [](const SlicedAxis& axis) { return axis.start < 0; });
       }},
      {"computed-bounds", "strided_slice", "where its bounds are computed",
       [](const OpUse& use) { return !use.Numbers("starts") || !use.Numbers("ends"); }},
      {"end-past-axis", kStores, "where its end lies past the axis",
       [](const OpUse& use) { return SlicesAny(use, EndsPastAxis); }},
      {"short-values", kStores, "where it drops an axis, and its values lack another",
       BroadcastsPastDroppedAxis},
      {"long-values", kStores, "where its values have more axes than its tensor",
       HasValuesOfHigherRank},
      {"partial-index", "take_along_axis",
       "where its index is smaller than its tensor on another axis",
       [](const OpUse& use) {
         return Differ(use.Operand("arr"), use.Operand("indices"), At(NumbersOf(use, "axis"), 0));
       }},
      {"spare-values", "put_along_axis", "where its values have another shape than its index",
       [](const OpUse& use) {
         return Differ(use.Operand("indices"), use.Operand("values"), std::nan(""));
       }},
      {"intricate-mask", "index_put", "where a mask lacks some axes, or takes several values",
       HasIntricateMask},
      {"unordered-axes", "unsqueeze", "where its axes do not ascend from the front",
       InsertsOutOfOrder},
      {"larger-axis", "squeeze", "where it names an axis of more than one element",
       NamesLargerAxis},
      {"open-axis", "squeeze", "where it names an axis whose size follows that of an input",
       [](const OpUse& use) { return !NumbersOf(use, "axis").empty() && LeavesRankOpen(use); }},
      {"more-counts", "tile", "where it has more counts than axes", HasMoreCounts},
      {"far-shift", "roll", "where it shifts by more than the size of the axis", RollsPastAxis},
      {"batched", "tril triu", "where its tensor has more than two axes",
       [](const OpUse& use) { return DataDims(use).size() > 2; }},
      {"empty-with-rest", "reshape", "where it infers a size of a tensor without elements",
       InfersEmptyShape},
      {"converted-value", "full_with_tensor", "where its value is computed in another dtype",
       ConvertsValue},
      {"inexact-integer", "full", "where its integer is no float32", FillsInexactInteger},
      {"depth", "pad3d", "where it pads the first of its three axes", PadsDepth},
  };
}

}  // namespace pir::transform
