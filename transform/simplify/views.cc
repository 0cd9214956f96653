// Chains of ops that only give a tensor another shape, or its axes another order.
#include <algorithm>

#include "transform/simplify/patterns.h"

namespace pir::transform::simplify {
namespace {

constexpr std::string_view kReshapes = "reshape flatten squeeze unsqueeze";

// The op that gives `value` by reshaping, or null. A `squeeze` of open sizes has no sure rank.
const Operation* ReshaperOf(Sweep& sweep, Value value) {
  const Operation* const op = sweep.MakerOf(value, {"reshape", "flatten", "squeeze", "unsqueeze"});
  return op != nullptr && sweep.types().IsInferred(value) &&
                 sweep.sharing().IsSteady(op->operand(0))
             ? op
             : nullptr;
}

// Such an op keeps all sizes other than 1, in their order.
bool MovesOnlyOnes(Sweep& sweep, const Operation& op) {
  return sweep.MakerOf(op.result(0), {"squeeze", "unsqueeze"}) != nullptr;
}

// Of two tensors with the same number of elements. All but one size decide the last.
bool HaveOneShape(std::span<const int64_t> a, std::span<const int64_t> b, int64_t copied = 0) {
  return std::ranges::equal(a, b) && std::ranges::count(a, kDynamic) - copied <= 1 &&
         std::ranges::count(a, 0) == 0;
}

bool KeepsShape(Rewriter& e, Sweep& sweep) {
  const std::span<const int64_t> before = sweep.types().DimsOf(e.op().operand(0));
  const std::span<const int64_t> after = sweep.types().DimsOf(e.op().result(0));
  if (e.spec().short_name() != "reshape") return before.size() == after.size();
  // A 0 copies a size, even an open one.
  const Dims wanted = sweep.types().IntegersOf(e.Optional("shape")).value_or(Dims());
  int64_t copied = 0;
  for (size_t i = 0; i < std::min(wanted.size(), before.size()); ++i)
    copied += wanted[i] == 0 && before[i] == kDynamic ? 1 : 0;
  return HaveOneShape(before, after, copied);
}

void DropIdleReshape(Rewriter& e, Sweep& sweep) {
  if (sweep.types().IsInferred(e.op().result(0)) && KeepsShape(e, sweep))
    sweep.Forward(e, e.op().operand(0));
}

void MergeReshapes(Rewriter& e, Sweep& sweep) {
  const Operation& op = e.op();
  const Value result = op.result(0);
  const Operation* const inner = ReshaperOf(sweep, op.operand(0));
  if (inner == nullptr || !UsesOnlyFirst(op) || !sweep.types().IsInferred(result)) return;
  const Value x = inner->operand(0);
  const std::span<const int64_t> before = sweep.types().DimsOf(x);
  const std::span<const int64_t> after = sweep.types().DimsOf(result);
  const bool is_undone = MovesOnlyOnes(sweep, op) && MovesOnlyOnes(sweep, *inner)
                             ? std::ranges::equal(before, after)
                             : HaveOneShape(before, after);
  if (is_undone && sweep.Forward(e, x)) return;

  const auto open_sizes = std::ranges::count(after, kDynamic);
  if (!HasOneUse(op.operand(0)) || after.empty() || std::ranges::count(after, 0) != 0 ||
      open_sizes > 1 || (open_sizes == 1 && sweep.ranges().MayBeEmpty(x)) ||
      !sweep.MayReplace(result))
    return;
  sweep.Replace(e, {Reshaped(e, x, {after.begin(), after.end()})});
}

Dims OrderOf(Rewriter& e, const Operation& transpose) {
  const auto perm = Coerce(e.context(), transpose.attribute("perm"), AttrType::kIntArray);
  Dims order;
  for (const int64_t axis : perm.as_int_array())
    order.push_back(static_cast<int64_t>(AxisOf(transpose.operand(0), axis)));
  return order;
}

void DropIdleTranspose(Rewriter& e, Sweep& sweep) {
  if (std::ranges::is_sorted(OrderOf(e, e.op()))) sweep.Forward(e, e.Input("x"));
}

void MergeTransposes(Rewriter& e, Sweep& sweep) {
  const Operation* const inner = sweep.MakerOf(e.Input("x"), {"transpose"});
  if (inner == nullptr || !sweep.sharing().IsSteady(inner->operand(0))) return;
  const Dims first = OrderOf(e, *inner);
  Dims order = OrderOf(e, e.op());
  if (order.size() != first.size() || std::ssize(order) != Rank(e.Input("x"))) return;
  for (int64_t& axis : order) axis = first[axis];
  if (std::ranges::is_sorted(order) && sweep.Forward(e, inner->operand(0))) return;
  if (HasOneUse(e.Input("x")) && sweep.MayReplace(e.op().result(0)))
    sweep.Replace(e, e.Again({inner->operand(0)}, {{"perm", order}}));
}

}  // namespace

Patterns IdleViews(Sweep& sweep) {
  return {sweep.Rule("identity", Ops(kReshapes), kDropsIdentity, DropIdleReshape),
          sweep.Rule("identity", Ops("transpose"), kDropsIdentity, DropIdleTranspose)};
}

Patterns ViewChains(Sweep& sweep) {
  return {
      sweep.Rule("reshape-chain", Ops(kReshapes), "merged with the reshape before", MergeReshapes),
      sweep.Rule("transpose-chain", Ops("transpose"), "merged with the transpose before",
                 MergeTransposes)};
}

}  // namespace pir::transform::simplify
