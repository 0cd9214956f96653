// Lowerings of ops that move elements between the channels, the pixels and the frames of images.
#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

Results ChannelsToPixels(Rewriter& e) {
  const Term x = Images(e);
  const Length factor = e.Get("upscale_factor").as_int();
  return {x.Reshape({-1, factor, factor, x.Size(2), x.Size(3)})
              .Transpose({0, 3, 1, 4, 2})
              .Reshape({-1, x.Size(1) / (factor * factor), x.Size(2) * factor, x.Size(3) * factor})
              .value()};
}

Results PixelsToChannels(Rewriter& e) {
  const Term x = Images(e);
  const Length factor = e.Get("downscale_factor").as_int();
  const Length height = x.Size(2) / factor;
  const Length width = x.Size(3) / factor;
  return {x.Reshape({-1, height, factor, width, factor})
              .Transpose({0, 2, 4, 1, 3})
              .Reshape({-1, x.Size(1) * factor * factor, height, width})
              .value()};
}

Results ShuffleChannels(Rewriter& e) {
  const Term x = Images(e);
  const Length groups = e.Get(e.op().attribute("groups") ? "groups" : "group").as_int();
  const Length members = x.Size(1) / groups;
  const auto [member, group] = CellsOf(e, members, groups);
  return {x.Take(1, (group * group.Like(members)) + member).value()};
}

// A first share of the channels comes from the frame before, and a second from the frame after.
Results ShiftInTime(Rewriter& e) {
  const Term x = Images(e);
  const int64_t frames = e.Get("seg_num").as_int();
  const int64_t channels = x.Size(1).known();
  const auto share =
      static_cast<float>(channels) * static_cast<float>(e.Get("shift_ratio").as_double());
  const bool is_share = share >= 0 && 2 * share <= static_cast<float>(channels);
  if (frames < 1 || !is_share) return {};
  const Dims edges = {0, static_cast<int64_t>(share), static_cast<int64_t>(2 * share), channels};
  const Dims starts = {0, 2, 1};
  const Term clips = x.Reshape({-1, frames, channels, x.Size(2) * x.Size(3)}).Pad(1, 1, 1);
  Terms parts;
  for (size_t i = 0; i < starts.size(); ++i) {
    if (edges[i] < edges[i + 1])
      parts.push_back(
          clips.Slice(2, edges[i], edges[i + 1]).Slice(1, starts[i], starts[i] + frames));
  }
  return {Concat(parts, 2).Reshape(x.Sizes()).value()};
}

}  // namespace

Patterns ShuffleLowerings() {
  return {
      {"pixel-shuffle", Refused("pixel_shuffle"), "rewritten as reshape and transpose",
       ChannelsToPixels},
      {"pixel-unshuffle", Refused("pixel_unshuffle"), "rewritten as reshape and transpose",
       PixelsToChannels},
      {"channel-shuffle", Refused("channel_shuffle shuffle_channel"), "rewritten as gather",
       ShuffleChannels},
      {"temporal-shift", Refused("temporal_shift"), "rewritten as pad, slice and concat",
       ShiftInTime},
  };
}

}  // namespace pir::transform::layers
