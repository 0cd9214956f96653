// Ops that read the memory of a tensor in another way.
#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::views {
namespace {

// The last axis takes up the change in the width of an element.
void ViewDtype(Query& op) {
  Sizes shape = op.Shape(0);
  const Attribute dtype = op.attribute("dtype");
  if (!dtype.is(AttrKind::kDataType)) return;
  const auto from = static_cast<int64_t>(ByteSize(op.Dtype(0)));
  const auto to = static_cast<int64_t>(ByteSize(dtype.as_dtype()));
  if (from != to) {
    const Size bytes = op.Shape(0, 1).back() * from;
    if (bytes % to != 0)
      Fail("V325", fmt::format("a row of {} does not divide into elements of {}", op.Describe(0),
                               Name(dtype.as_dtype())));
    shape.back() = bytes / to;
  }
  op.Set(shape);
}

// Windows of `size`, `step` apart, whose elements lie along a new last axis.
void Windows(Query& op) {
  Sizes shape = op.Shape(0, 1);
  const Size size = op.Int("size");
  RequireAtLeast("step", {op.Int("step")}, 1);
  Size& length = shape[Axis(op.Int("axis"), shape.size())];
  if (size > length)
    Fail("V321", fmt::format("a window of {} does not fit into {}", Str(size), op.Describe(0)));
  length = (length - size) / op.Int("step") + 1;
  shape.push_back(size);
  op.Set(shape);
}

void DropAxis(Query& op) {
  Sizes shape = op.Shape(0, 1);
  shape.erase(shape.begin() + Axis(op.Int("axis"), shape.size()));
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"view_dtype", ViewDtype}, {"windows", Windows}, {"drop_axis", DropAxis}};

void Reinterpret(Call& op) {
  const Tensor& x = op.Input();
  const Tensor out(op.ResultDtype(), op.ResultShape(), x.elements());
  if (out.bytes().size() != x.bytes().size()) ThrowWrongDtype(x.dtype());
  op.Set(out);
}

// The offset is in bytes.
void ReadByStrides(Call& op) {
  const Tensor& x = op.Input(op.OneOf({"source", "input"}));
  const auto width = static_cast<int64_t>(ByteSize(x.dtype()));
  if (op.Int("offset") % width != 0) throw Error("its offset lies inside an element");
  op.Set(Extract(op, x, {op.ResultShape(), op.Ints("stride"), op.Int("offset") / width}));
}

void ReadWindows(Call& op) {
  View view{op.ResultShape(), StridesOf(op.Input().shape())};
  const size_t axis = AxisAmong(op.Int("axis"), view.strides.size());
  view.strides.push_back(view.strides[axis]);
  view.strides[axis] *= op.Int("step");
  op.Set(Extract(op, op.Input(), view));
}

void ReadRows(Call& op) {
  op.Set(
      Extract(op, op.Input(),
              View::Whole(op.Input().shape()).Narrow(0, op.Int("begin_idx"), op.ResultShape()[0])));
}

void ReadOneSlice(Call& op) {
  op.Set(
      TakeSlices(op, op.Input(), op.Int("axis"), Dims{op.Int("index")}).Reshaped(op.ResultShape()));
}

constexpr Kernel kKernels[] = {
    {"view_dtype as_complex as_real", Reinterpret},
    {"as_strided set", ReadByStrides},
    {"tensor_unfold", ReadWindows},
    {"view_slice", ReadRows},
    {"index_select_strided", ReadOneSlice},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::views
