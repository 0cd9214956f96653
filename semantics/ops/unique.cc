// Ops that drop the repeated elements or slices of a tensor.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::unique {
namespace {

// Each result after the first is a list, and there only if the op asks for it.
void Unique(Query& op) {
  Sizes shape = op.Shape(0);
  const Sizes axes = op.Ints("axis");
  RequireLength("axis", axes, {0, 1});
  if (axes.empty()) shape = {Product(shape)};
  const Size length = std::exchange(shape[axes.empty() ? 0 : Axis(axes[0], shape.size())], {});
  op.Set(shape);
  const size_t inverse = op.num_results() - 2;
  if (op.Flag("return_index")) op.Set(1, {Size()});
  if (op.Flag("return_inverse")) op.Set(inverse, {length});
  if (op.Flag("return_counts")) op.Set(inverse + 1, {Size()});
  const Attribute dtype = op.attribute("dtype");
  for (size_t i = 1; i < op.num_results(); ++i) {
    const bool is_named =
        op.result(i).shape && dtype.is(AttrKind::kDataType) && IsInteger(dtype.as_dtype());
    op.result(i).dtype = is_named ? dtype.as_dtype() : DataType::kUndefined;
  }
}

constexpr TypeFunction kTypeRules[] = {{"unique", Unique}};

// For each slice along the axis, the number of its group of equal ones. Groups are numbered in
// ascending order if `sorts`, and else they are runs of neighbours.
template <typename T>
Array<int64_t> Groups(const Call& op, const Array<const T>& slices, bool sorts) {
  const int64_t width = slices.dim(1);
  const auto slice = [&](int64_t i) { return std::span(slices.begin() + (i * width), width); };
  const Array<int64_t> order = PlacesOf(op, View::Whole({slices.dim(0)}));
  const auto is_less = [](T a, T b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
  if (sorts)
    std::ranges::sort(order, [&](int64_t a, int64_t b) {
      return std::ranges::lexicographical_compare(slice(a), slice(b), is_less);
    });
  const Array<int64_t> groups = op.New<int64_t>(order.shape());
  for (int64_t i = 1; i < order.size(); ++i)
    groups[order[i]] =
        groups[order[i - 1]] + (std::ranges::equal(slice(order[i]), slice(order[i - 1])) ? 0 : 1);
  return groups;
}

// NaN equals nothing and sorts last. Paddle keeps to that only in some results, and not for a NaN
// that comes first.
void RefuseUndefined(const Call& op, bool sorts) {
  if (!IsFloat(op.Input().dtype())) return;
  const auto x = op.As<double>(0);
  const double* const nan =
      std::ranges::find_if(x, [](double element) { return std::isnan(element); });
  if (nan == x.end()) return;
  const bool is_plain = op.Ints("axis").empty() && !op.IsUsed(1) && !op.IsUsed(2) && !op.IsUsed(3);
  if (sorts ? !is_plain || op.Has(Quirk::kOtherAtNan) : nan == x.begin())
    throw Error("its results are undefined for this NaN");
}

void DropRepeats(Call& op, bool sorts) {
  RefuseUndefined(op, sorts);
  const Dims axes = op.Ints("axis");
  const Tensor x = axes.empty() ? op.Input().Reshaped({op.Input().size()}) : op.Input();
  const int64_t axis = axes.empty() ? 0 : axes[0];
  const Dims around = AroundAxis(x.shape(), axis);
  // The axis changes places with the first, which decides in what order slices are compared.
  Dims order(x.shape().size());
  std::iota(order.begin(), order.end(), 0);
  if (!order.empty()) std::swap(order[0], order[AxisAmong(axis, order.size())]);
  const Tensor slices = op.Transposed(x, order).Reshaped({around[1], around[0] * around[2]});
  const Array<int64_t> groups = IsFloat(x.dtype()) ? Groups(op, op.As<double>(slices), sorts)
                                                   : Groups(op, op.As<int64_t>(slices), sorts);
  const int64_t count = groups.size() == 0 ? 0 : std::ranges::max(groups) + 1;
  const Array<int64_t> firsts = op.Unfilled<int64_t>({count});
  const Array<int64_t> counts = op.New<int64_t>({count});
  for (int64_t i = 0; i < groups.size(); ++i) {
    if (counts[groups[i]]++ == 0) firsts[groups[i]] = i;
  }
  op.Set(TakeSlices(op, x, axis, firsts));
  const DataType dtype =
      op.Dtype("dtype") == DataType::kInt32 ? DataType::kInt32 : DataType::kInt64;
  const size_t inverse = op.num_results() - 2;
  if (op.Flag("return_index")) op.Set(1, op.Cast(firsts.tensor(), dtype));
  if (op.Flag("return_inverse")) op.Set(inverse, op.Cast(groups.tensor(), dtype));
  if (op.Flag("return_counts")) op.Set(inverse + 1, op.Cast(counts.tensor(), dtype));
}

constexpr Kernel kKernels[] = {
    // It sorts whatever `is_sorted` says. Translation rewrites the legacy form that does not.
    {"unique", [](Call& op) { DropRepeats(op, true); }},
    {"unique_consecutive", [](Call& op) { DropRepeats(op, false); }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::unique
