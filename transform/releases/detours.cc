#include "transform/releases/detours.h"

#include <vector>

#include "transform/engine/constants.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

constexpr std::string_view kDetour = "/predictor_detour/";

template <typename Make>
auto Marked(Rewriter& e, const Make& make) {
  const Attribute before = e.Mark(Attribute::String(e.context(), kDetour));
  auto made = make();
  e.Mark(before);
  return made;
}

Results ResizeAgain(Rewriter& e) {
  const Value x = e.Input("x");
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  if (axis < 2) return {};
  Dims scales(static_cast<size_t>(Rank(x)) - 2, 1);
  scales[axis - 2] = e.Get("repeats").as_int();
  return e.EmitAll("nearest_interp", {x, Value(), Value(), Value()},
                   {{"scale", scales}, {"interp_method", "nearest"}, {"align_corners", false}});
}

Results Undo(Rewriter& e) {
  Operation& op = e.op();
  if (!IsDetour(op) || op.num_operands() == 0 || op.num_results() == 0) return {};
  if (op.name() == "pd_op.cast" || op.name() == "pd_op.tile") return {op.operand(0)};
  if (op.name() == "pd_op.repeat_interleave") return ResizeAgain(e);
  if (op.attribute("dtype") == Attribute::Of(e.context(), DataType::kFloat64))
    e.Set("dtype", DataType::kFloat32);
  for (const Value result : op.results())
    result.set_type(Retyped(e.context(), result.type(), DataType::kFloat64, DataType::kFloat32));
  return {};
}

}  // namespace

Results InFloat64(Rewriter& e) {
  return Marked(e, [&] { return Widened(e, DataType::kFloat32, DataType::kFloat64); });
}

Value Fence(Rewriter& e, Value x) {
  const std::vector<int64_t> once(Rank(x) > 0 ? 1 : 0, 1);
  return Marked(e, [&] { return e.Emit("tile", {x, e.Integers(once)}); });
}

Value Repeated(Rewriter& e, Value x, size_t axis, int64_t count) {
  return Marked(e, [&] {
    return e.Emit("repeat_interleave", {x},
                  {{"repeats", count}, {"axis", static_cast<int64_t>(axis)}});
  });
}

bool IsDetour(const Operation& op) {
  const Attribute mark = op.attribute("struct_name");
  return mark.is(AttrKind::kString) && mark.as_string() == kDetour;
}

Pattern RemoveDetours() { return {"undo-detour", {}, "", Undo}; }

}  // namespace pir::transform
