// Ops that give back an operand.
#include <algorithm>
#include <cstdint>

#include "ir/core/structure.h"
#include "transform/simplify/patterns.h"

namespace pir::transform::simplify {
namespace {

// Whether `value` is a constant op, all of whose elements are `number`.
bool IsAll(Sweep& sweep, Value value, double number) {
  const Attribute held = sweep.specs().ConstantOf(value);
  if (!held || !sweep.IsConstant(value)) return false;
  return std::ranges::all_of(held.is(AttrKind::kArray) ? held.as_array() : std::span(&held, 1),
                             [&](Attribute x) { return x.is_real() && x.as_double() == number; });
}

bool IsSetTo(const Rewriter& e, std::string_view name, double number) {
  return e.Get(name).is_real() && e.Get(name).as_double() == number;
}

// Whether broadcasting `x` against `other` leaves its shape as it is.
bool Covers(Sweep& sweep, Value x, Value other) {
  const std::span<const int64_t> own = sweep.types().DimsOf(x);
  const std::span<const int64_t> theirs = sweep.types().DimsOf(other);
  return theirs.size() <= own.size() &&
         std::ranges::equal(theirs, own.last(theirs.size()),
                            [](int64_t a, int64_t b) { return a == 1 || (a == b && a >= 0); });
}

void DropCopy(Rewriter& e, Sweep& sweep) { sweep.Forward(e, e.op().operand(0)); }

void DropScale(Rewriter& e, Sweep& sweep) {
  if (IsSetTo(e, "bias", 0) && IsAll(sweep, e.Optional("scale"), 1)) DropCopy(e, sweep);
}

void DropPower(Rewriter& e, Sweep& sweep) {
  if (IsSetTo(e, "y", 1)) DropCopy(e, sweep);
}

void DropPad(Rewriter& e, Sweep& sweep) {
  const auto is_zero = [](int64_t padding) { return padding == 0; };
  if (e.Optional("paddings") ? IsAll(sweep, e.Optional("paddings"), 0)
                             : std::ranges::all_of(e.GetIntegers("paddings"), is_zero))
    DropCopy(e, sweep);
}

void DropNeutral(Rewriter& e, Sweep& sweep) {
  const std::string_view name = e.spec().short_name();
  const double neutral = name == "add" || name == "subtract" ? 0 : 1;
  const size_t sides = name == "add" || name == "multiply" ? 2 : 1;
  for (size_t side = 0; side < sides; ++side) {
    const Value x = e.op().operand(side);
    const Value other = e.op().operand(1 - side);
    if (IsAll(sweep, other, neutral) && Covers(sweep, x, other) && sweep.Forward(e, x)) return;
  }
}

bool IsLossless(DataType from, DataType to) {
  using enum DataType;
  return (from == kBool && (to == kInt32 || to == kInt64 || to == kFloat32)) ||
         (from == kInt32 && to == kInt64) || (from == kFloat16 && to == kFloat32) ||
         (from == kFloat32 && to == kFloat64);
}

// Also a cast that undoes a widening one.
void DropCast(Rewriter& e, Sweep& sweep) {
  const Value x = e.Input("x");
  if (sweep.Forward(e, x)) return;
  const Operation* const inner = sweep.MakerOf(x, {"cast"});
  if (inner != nullptr && sweep.types().IsAsDeclared(x) &&
      IsLossless(Dtype(inner->operand(0)), Dtype(x)))
    sweep.Forward(e, inner->operand(0));
}

// It is plain only at inference, where one mode leaves the input alone and the other scales it.
void DropDropout(Rewriter& e, Sweep& sweep) {
  const Value x = e.Input("x");
  const std::optional<double> rate =
      e.Optional("p") ? e.NumberIn(e.Optional("p")) : e.Get("p").as_double();
  if (!UsesOnlyFirst(e.op()) || !sweep.MayReplace(e.op().result(0))) return;
  if (e.Get("mode").as_string() == "upscale_in_train" || rate == 0) {
    if (!sweep.Forward(e, x)) sweep.Replace(e, {e.Emit("assign", {x})});
  } else if (rate && Dtype(x) == DataType::kFloat32) {
    sweep.Replace(e, {Scaled(e, x, 1 - static_cast<float>(*rate))});
  }
}

void DropWholeSlice(Rewriter& e, Sweep& sweep) {
  const Value x = e.Input("input");
  const Dims axes = e.GetIntegers("axes");
  const auto ends = e.NumbersIn(e.Optional("ends"));
  if (!IsAll(sweep, e.Optional("starts"), 0) || !sweep.IsConstant(e.Optional("ends")) || !ends ||
      ends->size() != axes.size() || !e.GetIntegers("decrease_axis").empty() ||
      !sweep.types().IsAsDeclared(x))
    return;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t size = sweep.types().DimsOf(x)[AxisOf(x, axes[i])];
    if ((*ends)[i] < static_cast<double>(size >= 0 ? size : INT32_MAX)) return;
  }
  sweep.Forward(e, x);
}

void DropRepetition(Rewriter& e, Sweep& sweep) {
  const Value x = e.op().operand(0);
  const Type type = sweep.types().Of(x);
  if ((CountOf(type) && type == sweep.types().Of(e.op().result(0))) ||
      IsAll(sweep, e.Optional("repeat_times"), 1))
    sweep.Forward(e, x);
}

void DropSingleJoin(Rewriter& e, Sweep& sweep) {
  const Operation* const list = sweep.MakerOf(e.op().operand(0), {structure::kCombine});
  if (list != nullptr && list->num_operands() == 1) sweep.Forward(e, list->operand(0));
}

void DropUnpacking(Rewriter& e, Sweep& sweep) {
  const Operation* const list = sweep.MakerOf(e.op().operand(0), {structure::kCombine});
  if (list == nullptr) return;
  const size_t first = e.op().name() == structure::kSlice ? e.Get("index").as_int() : 0;
  Results items;
  for (const Value result : e.op().results()) {
    items.push_back(list->operand(first + items.size()));
    if (!result.use_empty() && !sweep.MayForward(result, items.back())) return;
  }
  sweep.Replace(e, items);
}

}  // namespace

Patterns Identities(Sweep& sweep) {
  const auto identity = [&](std::string_view ops, void (*drop)(Rewriter&, Sweep&)) {
    return sweep.Rule("identity", Ops(ops), kDropsIdentity, drop);
  };
  return {
      identity("assign", DropCopy),
      identity("scale", DropScale),
      identity("pow", DropPower),
      identity("pad pad3d", DropPad),
      identity("add subtract multiply divide", DropNeutral),
      identity("cast", DropCast),
      identity("slice", DropWholeSlice),
      identity("expand expand_as tile", DropRepetition),
      identity("concat add_n", DropSingleJoin),
      identity("builtin.split builtin.slice", DropUnpacking),
      sweep.Rule("dropout", Ops("dropout"), "of dropout dropped, or made a scale", DropDropout)};
}

}  // namespace pir::transform::simplify
