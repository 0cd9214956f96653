// Ops that put a border around a tensor.
#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::padding {
namespace {

void Pad(Query& op) {
  Sizes shape = op.Shape(0);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {2 * shape.size()});
  for (size_t i = 0; i < shape.size(); ++i) {
    shape[i] = shape[i] + paddings[2 * i] + paddings[2 * i + 1];
  }
  op.Set(shape);
}

// The paddings of a volume begin with this axis, and go on toward the front.
size_t WidthAxis(const OpView& op) { return op.ChannelAxis(5) == 1 ? 4 : 3; }

void Pad3d(Query& op) {
  Sizes shape = op.Shape(0, 5, 5);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {6});
  const size_t width = WidthAxis(op);
  for (size_t i = 0; i < 3; ++i) {
    shape[width - i] = shape[width - i] + paddings[2 * i] + paddings[2 * i + 1];
  }
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {{"pad", Pad}, {"pad3d", Pad3d}};

// `before` has the border's width in front of each axis. A negative one cuts elements off.
void PadWithValue(Call& op, const Dims& before) {
  const Tensor& x = op.Input();
  const Dims shape = op.ResultShape();
  Canvas out(op, op.Cast(op.Setting("pad_value"), x.dtype()).Reshaped({}), shape);
  View from = View::Whole(x.shape());
  View to = View::Whole(shape);
  for (size_t i = 0; i < shape.size(); ++i) {
    const int64_t cut = std::clamp<int64_t>(-before[i], 0, x.shape()[i]);
    const int64_t skipped = std::clamp<int64_t>(before[i], 0, shape[i]);
    const int64_t count = std::min(x.shape()[i] - cut, shape[i] - skipped);
    from.Narrow(i, cut, count);
    to.Narrow(i, skipped, count);
  }
  out.Fill(to, Extract(op, x, from));
  op.Set(out.tensor());
}

void PadEachAxis(Call& op) {
  const Dims paddings = op.Ints("paddings");
  Dims before;
  for (size_t i = 0; i < paddings.size(); i += 2) before.push_back(paddings[i]);
  PadWithValue(op, before);
}

// The position among `size` whose element stands at `at`, which may lie outside.
int64_t SourceOf(int64_t at, int64_t size, std::string_view mode) {
  if (size == 0) throw Error("it cannot fill a border from an empty axis");
  if (mode == "replicate") return std::clamp<int64_t>(at, 0, size - 1);
  if (mode == "circular") return ((at % size) + size) % size;
  if (mode != "reflect") throw Error(fmt::format("it has no mode '{}'", mode));
  if (at <= -size || at > 2 * (size - 1))
    throw Error(fmt::format("a reflected border must be narrower than the size {}", size));
  return at < 0 ? -at : std::min(at, (2 * (size - 1)) - at);
}

void PadVolume(Call& op) {
  const Dims shape = op.ResultShape();
  const Dims paddings = op.Ints("paddings");
  Dims before(shape.size());
  for (size_t i = 0; i < 3; ++i) before[WidthAxis(op) - i] = paddings[2 * i];
  if (op.Text("mode") == "constant") return PadWithValue(op, before);
  Tensor x = op.Input();
  for (int64_t axis = std::ssize(shape) - 1; axis > 0; --axis) {
    const int64_t size = x.shape()[axis];
    if (before[axis] == 0 && shape[axis] == size) continue;
    const Array<int64_t> sources = op.Unfilled<int64_t>({shape[axis]});
    for (int64_t i = 0; i < sources.size(); ++i)
      sources[i] = SourceOf(i - before[axis], size, op.Text("mode"));
    x = TakeSlices(op, x, axis, sources);
  }
  op.Set(x);
}

constexpr Kernel kKernels[] = {{"pad", PadEachAxis}, {"pad3d", PadVolume}};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::padding
