// Ops that move elements between the channels, the pixels and the frames of images.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::shuffles {
namespace {

bool HasChannelsLast(const Call& op) {
  if (op.Input().shape().size() != 4) ThrowWrongRank(op.Input().shape(), 4);
  return op.ChannelAxis(4) == 3;
}

// Splits the operand's axes into `parts`, puts those in `order`, and merges them again.
void Regroup(Call& op, const Dims& parts, const Dims& order) {
  op.Set(op.Transposed(op.Input().Reshaped(parts), order).Reshaped(op.ResultShape()));
}

void ChannelsToPixels(Call& op) {
  const Dims out = op.ResultShape();
  const Dims& in = op.Input().shape();
  const int64_t factor = op.Int("upscale_factor");
  if (HasChannelsLast(op))
    return Regroup(op, {in[0], in[1], in[2], out[3], factor, factor}, {0, 1, 4, 2, 5, 3});
  Regroup(op, {in[0], out[1], factor, factor, in[2], in[3]}, {0, 1, 4, 2, 5, 3});
}

void PixelsToChannels(Call& op) {
  const Dims out = op.ResultShape();
  const Dims& in = op.Input().shape();
  const int64_t factor = op.Int("downscale_factor");
  if (HasChannelsLast(op))
    return Regroup(op, {in[0], out[1], factor, out[2], factor, in[3]}, {0, 1, 3, 5, 2, 4});
  Regroup(op, {in[0], in[1], out[2], factor, out[3], factor}, {0, 1, 3, 5, 2, 4});
}

void ShuffleChannels(Call& op) {
  const Dims around = AroundAxis(op.Input().shape(), HasChannelsLast(op) ? 3 : 1);
  const int64_t groups = op.Int(op.OneOf({"groups", "group"}));
  if (groups <= 0 || around[1] % groups != 0)
    throw Error(fmt::format("{} channels do not divide into {} groups", around[1], groups));
  Regroup(op, {around[0], groups, around[1] / groups, around[2]}, {0, 2, 1, 3});
}

// Within each run of `seg_num` frames, a first share of the channels comes from the frame before,
// and a second from the frame after.
void ShiftInTime(Call& op) {
  const Tensor& x = op.Input();
  const size_t axis = HasChannelsLast(op) ? 4 : 2;
  const int64_t frames = op.Int("seg_num");
  const auto ratio = static_cast<float>(op.Real("shift_ratio"));
  Dims shape = x.shape();
  if (frames <= 0 || shape[0] % frames != 0)
    throw Error(fmt::format("{} frames do not divide into runs of {}", shape[0], frames));
  if (std::isnan(ratio) || ratio < 0 || ratio > 0.5F)
    throw Error("shift_ratio must lie between 0 and 0.5");
  shape[0] /= frames;
  shape.insert(shape.begin() + 1, frames);
  const auto channels = static_cast<float>(shape[axis]);
  const Dims edges = {0, static_cast<int64_t>(channels * ratio),
                      static_cast<int64_t>(channels * 2 * ratio), shape[axis]};
  const Dims delays = {1, -1, 0};
  Canvas out(op, ScalarOf(x.dtype(), 0), x.shape());
  for (size_t i = 0; i < delays.size(); ++i) {
    const auto share = [&](int64_t delay) {
      return View::Whole(shape)
          .Narrow(axis, edges[i], edges[i + 1] - edges[i])
          .Narrow(1, std::max<int64_t>(delay, 0), frames - std::abs(delay));
    };
    out.Fill(share(delays[i]), Extract(op, x, share(-delays[i])));
  }
  op.Set(out.tensor());
}

constexpr Kernel kKernels[] = {
    {"pixel_shuffle", ChannelsToPixels},
    {"pixel_unshuffle", PixelsToChannels},
    {"channel_shuffle shuffle_channel", ShuffleChannels},
    {"temporal_shift", ShiftInTime},
};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::shuffles
