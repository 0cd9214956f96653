#include "semantics/kernels/reducing.h"

#include <vector>

namespace pir::semantics {
namespace {

Sizes Reduced(const Sizes& shape, const Sizes& axes, bool keep) {
  if (std::ranges::any_of(axes, [](Size axis) { return !axis.known(); })) {
    if (!keep && axes.size() > shape.size()) throw Undecided{};
    return Sizes(keep ? shape.size() : shape.size() - axes.size());
  }
  std::vector<bool> reduced(std::max<size_t>(shape.size(), 1), axes.empty());
  for (const Size axis : axes) reduced[Axis(axis, reduced.size())] = true;
  Sizes out;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (keep || !reduced[i]) out.push_back(reduced[i] ? 1 : shape[i]);
  }
  return out;
}

}  // namespace

void InferReduced(Query& op) {
  const bool keep = op.Flag("keepdim") || op.Flag("keep_dim") || op.Flag("keepdims");
  const Sizes axes = ReducesAll(op) ? Sizes() : op.Ints(op.OneOf(kNamesOfAxes));
  const Sizes shape = Reduced(op.Shape(0), axes, keep);
  for (size_t i = 0; i < op.num_results(); ++i) op.Set(i, shape);
}

Dims KeptShape(const Call& op) {
  Dims kept = op.Input().shape();
  const bool has_axes =
      std::ranges::any_of(kNamesOfAxes, [&](std::string_view name) { return op.Has(name); });
  const Dims axes = has_axes && !ReducesAll(op) ? op.Ints(op.OneOf(kNamesOfAxes)) : Dims();
  if (axes.empty() || kept.empty()) return Dims(kept.size(), 1);
  for (const int64_t axis : axes) kept[AxisAmong(axis, kept.size())] = 1;
  return kept;
}

Tensor RowsToReduce(const Memory& memory, const Tensor& x, const Dims& kept) {
  Dims order;
  Dims reduced;
  Dims row;
  for (size_t i = 0; i < kept.size(); ++i) {
    (kept[i] == x.shape()[i] ? order : reduced).push_back(static_cast<int64_t>(i));
    if (kept[i] != x.shape()[i]) row.push_back(x.shape()[i]);
  }
  order.insert(order.end(), reduced.begin(), reduced.end());
  return memory.Transposed(x, order).Reshaped({Count(kept), Count(row)});
}

}  // namespace pir::semantics
