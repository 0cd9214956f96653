#include "semantics/kernels/images.h"

#include "ir/base/strings.h"

namespace pir::semantics {

size_t ChannelAxis(const OpView& op, size_t rank) {
  // Resizing takes every layout but NCHW to have the channels last, and affine_channel AnyLayout.
  const bool is_last = op.attribute("interp_method")
                           ? op.Text("data_format") != "NCHW" && op.Text("data_layout") != "NCHW"
                           : op.Text("data_layout") == "AnyLayout";
  return is_last ? rank - 1 : op.ChannelAxis(rank);
}

Images ReadImages(const Query& op) {
  const std::optional<uint8_t> axes =
      op.arguments().empty() ? std::nullopt : ParseNumber<uint8_t>(op.arguments()[0]);
  const Sizes shape = axes ? op.Shape(0, *axes + 2, *axes + 2) : op.Shape(0, 4, 5);
  const size_t rank = shape.size();
  const size_t channels = ChannelAxis(op, rank);
  return {shape[0], shape[channels], channels == 1 ? Part(shape, 2) : Part(shape, 1, rank - 1)};
}

void SetImages(Query& op, const Images& images) {
  Sizes shape = Concat({images.batch}, images.extent);
  shape.insert(shape.begin() + ChannelAxis(op, shape.size() + 1), images.channels);
  op.Set(shape);
}

Sizes PerAxis(const Query& op, std::string_view name, size_t count) {
  Sizes values = op.Ints(name);
  RequireLength(name, values, {count});
  RequireAtLeast(name, values, 1);
  return values;
}

Tensor ChannelsFirst(const Call& op, const Tensor& images) {
  const int64_t rank = std::ssize(images.shape());
  if (rank < 3 || ChannelAxis(op, rank) == 1) return images;
  Dims order = {0, rank - 1};
  for (int64_t axis = 1; axis < rank - 1; ++axis) order.push_back(axis);
  return op.Transposed(images, order);
}

Dims ChannelsFirst(const Call& op, Dims shape) {
  if (shape.size() >= 3 && ChannelAxis(op, shape.size()) != 1)
    std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  return shape;
}

void SetImages(Call& op, const Tensor& images, size_t index) {
  const int64_t rank = std::ssize(images.shape());
  const Tensor cast = op.Cast(images, op.ResultDtype(index));
  if (rank < 3 || ChannelAxis(op, rank) == 1) return op.Set(index, cast);
  Dims order = {0};
  for (int64_t axis = 2; axis < rank; ++axis) order.push_back(axis);
  order.push_back(1);
  op.Set(index, op.Transposed(cast, order));
}

}  // namespace pir::semantics
