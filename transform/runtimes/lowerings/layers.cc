// Lowerings of convolutions, pools, resizes, norms and recurrent layers. Most are in layers/.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform {
namespace layers {
namespace {

std::string_view LayoutOf(const Rewriter& e) {
  const Attribute layout = e.op().attribute("data_format");
  return layout ? layout.as_string() : "NCHW";
}

Results WithChannelsFirst(Rewriter& e) {
  Results operands = e.op().operands();
  const Term x(e, operands.at(0));
  const std::string_view name = e.spec().short_name();
  const std::string_view layout = name == "conv3d" || name == "pool3d" ? "NCDHW" : "NCHW";
  if (LayoutOf(e) == layout) return {};
  if (!HasChannelsLast(e) || x.rank() < 3)
    return {e.Variant(name, operands, {{"data_format", layout}})[0]};
  Dims order(x.rank());
  std::iota(order.begin(), order.end(), 0);
  Dims back = order;
  std::rotate(order.begin() + 1, order.end() - 1, order.end());
  std::rotate(back.begin() + 1, back.begin() + 2, back.end());
  operands[0] = x.Transpose(order).value();
  std::vector<Type> types = e.op().result_types();
  Dims dims(types[0].dims().begin(), types[0].dims().end());
  if (dims.size() != order.size()) return {};
  std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
  types[0] = Type::Tensor(e.context(), types[0].dtype(), dims);
  const Term y(e, e.Variant(name, operands, {{"data_format", layout}}, types)[0]);
  return {y.Transpose(back).value()};
}

}  // namespace

bool HasChannelsLast(const Rewriter& e) {
  // A resize takes every other layout to have the channels last, even NCDHW.
  return e.op().attribute("interp_method") ? LayoutOf(e) != "NCHW" : LayoutOf(e).ends_with('C');
}

Term Images(Rewriter& e) {
  const Term x = InputOf(e, e.spec().FindOperand("x") ? "x" : "input");
  if (HasChannelsLast(e) || x.rank() < 2) throw Error("its channels are not the second axis");
  if (IsDeclaredEmpty(x.value().type())) throw Error("it has no elements");
  return x;
}

int64_t IntegerAt(const Rewriter& e, std::string_view attribute, int64_t index) {
  const Dims integers = e.GetIntegers(attribute);
  if (index >= std::ssize(integers)) throw Error(fmt::format("{} is too short", attribute));
  return integers[index];
}

Margins PaddingOf(Rewriter& e, int64_t axis, int64_t window) {
  const Attribute algorithm = e.op().attribute("padding_algorithm");
  const Term x = Images(e);
  if (algorithm && algorithm.as_string() == "VALID") return {};
  if (algorithm && algorithm.as_string() == "SAME") {
    const int64_t stride = IntegerAt(e, "strides", axis);
    const int64_t rest = stride <= 1 ? 0 : (x.Size(axis + 2).known() - 1) % stride;
    const int64_t total = std::max<int64_t>(window - 1 - rest, 0);
    return {total / 2, total - (total / 2)};
  }
  if (std::ssize(e.GetIntegers("paddings")) == x.rank() - 2)
    return {IntegerAt(e, "paddings", axis), IntegerAt(e, "paddings", axis)};
  return {IntegerAt(e, "paddings", 2 * axis), IntegerAt(e, "paddings", (2 * axis) + 1)};
}

}  // namespace layers

Patterns LayerLowerings() {
  const Pattern channels_first = {
      "channels-first",
      Refused("conv2d conv3d depthwise_conv2d conv2d_transpose conv3d_transpose "
              "depthwise_conv2d_transpose pool2d pool3d lp_pool2d linear_interp bilinear_interp "
              "trilinear_interp bicubic_interp nearest_interp batch_norm group_norm pixel_shuffle "
              "pixel_unshuffle channel_shuffle temporal_shift"),
      "rewritten with the channels first", layers::WithChannelsFirst};
  Patterns all = Joined({{channels_first},
                         layers::ConvolutionLowerings(),
                         layers::PoolLowerings(),
                         layers::SamplingLowerings(),
                         layers::NormLowerings(),
                         layers::ShuffleLowerings(),
                         layers::RecurrentLowerings(),
                         layers::BoxLowerings(),
                         layers::SuppressionLowerings(),
                         layers::SignalLowerings()});
  for (Pattern& pattern : all)
    pattern.apply = [apply = pattern.apply](Rewriter& e) { return layers::InFixedOrder(e, apply); };
  return all;
}

}  // namespace pir::transform
