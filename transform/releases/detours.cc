#include "transform/releases/detours.h"

#include <vector>

#include "transform/releases/constants.h"
#include "transform/releases/remedies/remedy.h"

namespace pir::transform {
namespace {

constexpr std::string_view kDetour = "/predictor_detour/";

template <typename Make>
auto Marked(Expansion& e, const Make& make) {
  const Attribute before = e.Mark(Attribute::String(e.context(), kDetour));
  auto made = make();
  e.Mark(before);
  return made;
}

void Bypass(Operation& op) {
  const std::vector<Value> operands = op.operands();
  op.result(0).ReplaceAllUsesWith(operands[0]);
  op.Erase();
  EraseIfUnusedConstant(operands.back());
}

void ResizeAgain(Operation& op, Release release, const SpecTable& specs) {
  Expansion e(op, release, release, specs);
  const Value x = e.Input("x");
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  if (axis < 2) return;
  std::vector<Attribute> scales(static_cast<size_t>(Rank(x)) - 2,
                                Attribute::Float64(e.context(), 1));
  scales[axis - 2] = e.Get("repeats");
  const Value resized = e.Emit("nearest_interp", {x, Value(), Value(), Value()}, e.ResultType(),
                               {{"scale", Attribute::Array(e.context(), scales)},
                                {"data_format", Attribute::String(e.context(), "NCHW")},
                                {"interp_method", Attribute::String(e.context(), "nearest")},
                                {"align_corners", Attribute::Bool(e.context(), false)}});
  e.Commit({&resized, 1});
}

void NarrowResults(Operation& op) {
  const Attribute narrow = Attribute::Of(op.context(), DataType::kFloat32);
  if (op.attribute("dtype") == Attribute::Of(op.context(), DataType::kFloat64))
    op.set_attribute("dtype", narrow);
  for (const Value result : op.results())
    result.set_type(Retyped(op.context(), result.type(), DataType::kFloat64, DataType::kFloat32));
}

}  // namespace

Results InFloat64(Expansion& e) {
  return Marked(e, [&] { return Widened(e, DataType::kFloat32, DataType::kFloat64); });
}

Value Fence(Expansion& e, Value x) {
  const std::vector<int64_t> once(Rank(x) > 0 ? 1 : 0, 1);
  return Marked(e, [&] { return e.Emit("tile", {x, e.Integers(once)}, x.type()); });
}

Value Repeated(Expansion& e, Value x, size_t axis, int64_t count) {
  std::vector<int64_t> dims(x.type().dims().begin(), x.type().dims().end());
  dims[axis] = dims[axis] < 0 || dims[axis] > INT32_MAX ? kDynamic : dims[axis] * count;
  return Marked(e, [&] {
    return e.Emit("repeat_interleave", {x}, Type::Tensor(e.context(), Dtype(x), dims),
                  {{"repeats", Attribute::Int64(e.context(), count)},
                   {"axis", Attribute::Int64(e.context(), static_cast<int64_t>(axis))}});
  });
}

void RemoveDetours(Program& program, const SpecTable& specs) {
  const Attribute mark = Attribute::String(program.context(), kDetour);
  program.block()->Walk([&](Operation& op) {
    if (op.attribute("struct_name") != mark || op.num_operands() == 0 || op.num_results() == 0)
      return;
    if (op.name() == "pd_op.cast" || op.name() == "pd_op.tile") {
      Bypass(op);
    } else if (op.name() == "pd_op.repeat_interleave") {
      ResizeAgain(op, program.release(), specs);
    } else {
      NarrowResults(op);
    }
  });
}

}  // namespace pir::transform
