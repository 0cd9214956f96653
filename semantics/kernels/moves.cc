#include "semantics/kernels/moves.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/tensor/strides.h"

namespace pir::semantics {
namespace {

int64_t WidthOf(DataType dtype) { return static_cast<int64_t>(ByteSize(dtype)); }

}  // namespace

View& View::Narrow(size_t axis, int64_t first, int64_t count, int64_t step) {
  if (count > 0) offset += first * strides[axis];
  if (count > 1) strides[axis] *= step;
  shape[axis] = count;
  return *this;
}

Tensor Extract(const Memory& memory, const Tensor& x, const View& view) {
  if (view.offset == 0 && view.shape == x.shape() && view.strides == StridesOf(x.shape()))
    return x.Reshaped(view.shape);
  return memory.Strided(x, view.shape, view.strides, view.offset);
}

Array<int64_t> PlacesOf(const Memory& memory, const View& view) {
  if (view.strides.size() != view.shape.size()) ThrowWrongRank(view.shape, view.strides.size());
  const Array<int64_t> places = memory.Unfilled<int64_t>(view.shape);
  ForEachRun(view.shape, view.strides, view.strides, [&](const Run& run) {
    for (int64_t i = 0; i < run.count; ++i)
      places[run.first + i] = view.offset + run.offsets[0] + (i * run.steps[0]);
  });
  return places;
}

Canvas::Canvas(const Memory& memory, DataType dtype, const Dims& shape)
    : width_(WidthOf(dtype)),
      bytes_(memory.Allocate(Count(shape) * width_)),
      tensor_(dtype, shape, bytes_) {}

Canvas::Canvas(const Memory& memory, const Tensor& background, const Dims& shape)
    : Canvas(memory, background.dtype(), shape) {
  Fill(View::Whole(shape), background);
}

void Canvas::RequireDtypeOf(const Tensor& x) const {
  if (x.dtype() != tensor_.dtype())
    throw Error(fmt::format("the operands mix {} and {}", Name(tensor_.dtype()), Name(x.dtype())));
}

void Canvas::Copy(int64_t to, const Tensor& x, int64_t from, int64_t count) {
  if (count <= 0) return;
  RequireDtypeOf(x);
  Checked(Checked(to, tensor_.size()) + count - 1, tensor_.size());
  Checked(Checked(from, x.size()) + count - 1, x.size());
  std::memcpy(bytes_.get() + (to * width_), x.elements().get() + (from * width_), count * width_);
}

void Canvas::Fill(const View& view, const Tensor& values) {
  if (Count(view.shape) == 0) return;
  RequireDtypeOf(values);
  RequireWithin(tensor_.size(), view.shape, view.strides, view.offset);
  WithWidth(width_, [&](auto width) {
    ForEachRun(view.shape, view.strides, BroadcastStrides(values.shape(), view.shape),
               [&](const Run& run) {
                 std::byte* const to = bytes_.get() + ((view.offset + run.offsets[0]) * width);
                 const std::byte* const from = values.elements().get() + (run.offsets[1] * width);
                 const auto [to_step, from_step] = run.steps;
                 const int64_t count = run.count;
                 if (to_step == 1 && from_step == 1)
                   return void(std::memcpy(to, from, count * width));
                 for (int64_t i = 0; i < count; ++i)
                   std::memcpy(to + (i * to_step * width), from + (i * from_step * width), width);
               });
  });
}

Tensor ScalarOf(DataType dtype, double number) {
  return Tensor::Of(dtype, {}, std::span(&number, 1));
}

Tensor WithoutLeadingOnes(const Tensor& x) {
  return x.Reshaped(
      {std::ranges::find_if(x.shape(), [](int64_t size) { return size != 1; }), x.shape().end()});
}

Tensor TakeSlices(const Memory& memory, const Tensor& x, int64_t axis,
                  std::span<const int64_t> indices) {
  Dims shape = x.shape().empty() ? Dims{1} : x.shape();
  const Dims around = AroundAxis(shape, axis);
  const int64_t size = std::exchange(shape[AxisAmong(axis, shape.size())], std::ssize(indices));
  const std::shared_ptr<std::byte> out = memory.Allocate(Count(shape) * WidthOf(x.dtype()));
  if (Count(shape) == 0) return {x.dtype(), shape, out};
  WithWidth(around[2] * WidthOf(x.dtype()), [&](auto width) {
    std::byte* to = out.get();
    for (int64_t outer = 0; outer < around[0]; ++outer) {
      const std::byte* const from = x.elements().get() + (outer * size * width);
      for (const int64_t index : indices) {
        std::memcpy(to, from + (Wrapped(index, size) * width), width);
        to += width;
      }
    }
  });
  return {x.dtype(), shape, out};
}

Tensor JoinAlong(const Memory& memory, std::span<const Tensor> parts, int64_t axis) {
  if (parts.empty() || !std::ranges::all_of(parts, &Tensor::operator bool))
    throw Error("a tensor to join is missing");
  const auto filled = std::ranges::find_if(parts, &Tensor::size);
  const Tensor& model = filled != parts.end() ? *filled : parts[0];
  if (model.shape().empty()) throw Error("it cannot join tensors of rank 0");
  const size_t along = AxisAmong(axis, model.shape().size());
  Dims shape = model.shape();
  int64_t total = 0;
  for (const Tensor& part : parts) {
    if (part.shape().size() == shape.size()) shape[along] = part.shape()[along];
    if (part.shape() == shape) {
      total += shape[along];
    } else if (part.size() > 0) {
      throw Error(fmt::format("the shapes {} and {} do not fit together", Str(model.shape()),
                              Str(part.shape())));
    }
  }
  shape[along] = total;
  if (shape == model.shape()) return model.Reshaped(shape);
  Canvas out(memory, model.dtype(), shape);
  View rest = View::Whole(shape);
  for (const Tensor& part : parts) {
    if (part.size() == 0) continue;
    out.Fill(rest.Narrow(along, 0, part.shape()[along]), part);
    rest.offset += part.shape()[along] * rest.strides[along];
  }
  return out.tensor();
}

Tensor StackAlong(const Memory& memory, std::span<const Tensor> parts, int64_t axis) {
  std::vector<Tensor> raised;
  for (const Tensor& part : parts) {
    if (!part) throw Error("a tensor to stack is missing");
    Dims shape = part.shape();
    if (shape != parts[0].shape())
      throw Error(fmt::format("the shapes {} and {} do not fit together", Str(parts[0].shape()),
                              Str(shape)));
    shape.insert(shape.begin() + static_cast<int64_t>(AxisAmong(axis, shape.size() + 1)), 1);
    raised.push_back(part.Reshaped(std::move(shape)));
  }
  return JoinAlong(memory, raised, axis);
}

}  // namespace pir::semantics
