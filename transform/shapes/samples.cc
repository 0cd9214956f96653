// Which ops keep the samples of a batch apart. Type rules give the sizes, but not along which axes
// an op moves or mixes elements, so that is said here. An op that is not listed may mix along any.
#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

enum class Mixing : uint8_t {
  kAlongAxis,     ///< Along the axes that its `axis` names, if it has one, and those that it drops.
  kBySize,        ///< Only along axes whose sizes it changes.
  kAllButFirst,   ///< As an op on images does.
  kAllButSecond,  ///< As an op on sequences does, which have their steps first.
  kLastOne,
  kLastTwo,
  kFromNormAxis,
  kReadsNoData,  ///< It looks only at shapes.
};

struct Kind {
  Mixing mixing;
  /// Type rules; and for those that serve ops of all kinds, such as `same`, the ops themselves.
  std::string_view names;
};

constexpr Kind kKinds[] = {
    {Mixing::kAlongAxis,
     "along reduce sum arg_reduce median topk gather cross_entropy maxout "
     "fft flip reverse roll norm take_along_axis"},
    {Mixing::kBySize,
     "copy scale arithmetic broadcast broadcast_each rounding add_n transpose append embedding "
     "combine unpack concat stack unstack split slice expand tile repeat pad matmul flat_matmul "
     "einsum gather_nd create select batch_size_like flatten squeeze unsqueeze "
     "as_real as_complex label_smooth "
     "fetch dropout full_like zeros_like ones_like empty_like fill assign_out assign_out_ "
     "share_data memcpy "
     "set_value set_value_with_tensor lookup_table quantize_linear dequantize_linear "
     "fake_dequantize_max_abs fake_quantize_moving_average_abs_max moving_average_abs_max_scale "
     "fake_quantize_dequantize_moving_average_abs_max fake_channel_wise_dequantize_max_abs"},
    {Mixing::kAllButFirst,
     "conv conv_transpose pool unpool interpolate batch_norm channel_norm group_norm pixel_shuffle "
     "pad3d unfold fold grid_sample yolo_box nms box_coder "
     "prelu lrn channel_shuffle shuffle_channel index_sample flash_attn bilinear viterbi_decode"},
    {Mixing::kAllButSecond, "rnn"},
    {Mixing::kLastOne, "gated dot fused_softmax_mask"},
    {Mixing::kLastTwo, "tril triu inverse cholesky matrix_power det"},
    {Mixing::kFromNormAxis, "layer_norm fused_norm"},
    {Mixing::kReadsNoData, "shape numel prior_box anchors"},
};

// Operands that have a part for each sample, which type rules do not compare with the first one.
constexpr std::string_view kPaired =
    "grid img_size scores offset mask indices index y k v pre_state sequence_length lengths";

// Paddle's kernels for these take operands of one shape, though their type rules broadcast.
constexpr std::string_view kNeverBroadcast = "where bmm atan2";

bool MayDiffer(const Extent& a, const Extent& b) {
  return (a.is_freed() || b.is_freed()) && !(a == b);
}

bool IsAmong(std::string_view name, std::string_view names) {
  for (size_t at = names.find(name); !name.empty() && at != std::string_view::npos;
       at = names.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' '))
      return true;
  }
  return false;
}

std::optional<Mixing> MixingOf(const OpSpec& spec) {
  const std::string_view rule = spec.type_rule.name;
  const bool is_general = rule == "same" || rule == "dims";
  for (const Kind& kind : kKinds) {
    if (IsAmong(is_general ? spec.short_name() : rule, kind.names)) return kind.mixing;
  }
  const bool is_pointwise = rule == "same" && spec.FindAttribute("axis") == nullptr &&
                            (spec.family == "activation" || spec.family == "math");
  return is_pointwise ? std::optional(Mixing::kBySize) : std::nullopt;
}

// The operand that an op on images or sequences works on.
size_t MainOperand(const OpSpec& spec) { return spec.FindOperand("target_box").value_or(0); }

std::vector<size_t> AxesFollowing(const Shape& shape, size_t trial) {
  std::vector<size_t> axes;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i].size.Follows(trial)) axes.push_back(i);
  }
  return axes;
}

[[noreturn]] void RefuseMixing() { throw Obstacle{"it would mix the samples of a batch"}; }

}  // namespace

void Tracer::RequireKnownOp() const {
  const OpSpec* const spec = specs().Of(op());
  if (op().num_results() == 0 && spec != nullptr) return;
  const bool has_freed = std::ranges::any_of(op().operands(), [&](Value operand) {
    const Track* const track = TrackOf(operand);
    return track != nullptr &&
           (track->is_ragged || std::ranges::any_of(track->shapes, HasFreedAxis));
  });
  if (spec != nullptr && !has_freed) return;
  if (spec == nullptr || rule().empty() || rule() == "array" || spec->Has(Trait::kSequences)) {
    throw Obstacle{"it is not known what it makes of other sizes"};
  }
  const bool has_old_sizes = spec->FindAttribute("input_dims") != nullptr || rule() == "crop" ||
                             (rule() == "create" && !spec->FindOperand("value"));
  if (has_old_sizes) throw Obstacle{"its attributes hold the old sizes"};
}

// What follows may hold a declared size, which the type rule did not explain.
void Tracer::RequireKnownSizes(const std::vector<Shape>& operands) {
  if (op().num_results() == 0 || std::ranges::none_of(operands, HasFreedAxis)) return;
  const auto is_known = [](const Shape& each) {
    return std::ranges::all_of(each, &Extent::known, &Axis::size);
  };
  const Type declared = op().result(0).type();
  if (declared.is(TypeKind::kTensor) && std::ranges::count(declared.dims(), kDynamic) == 0 &&
      std::ranges::all_of(operands, is_known) && !is_known(ShapeOf(op().result(0))) &&
      rule() != "nms") {
    throw Obstacle{"it is not known what it makes of other sizes"};
  }
}

void Tracer::RequirePairedOperands() {
  const OpSpec& spec = *specs().Of(op());
  const std::optional<Mixing> mixing = MixingOf(spec);
  const size_t count = std::min<size_t>(op().num_operands(), spec.operands.size());
  if (count == 0 || op().num_results() == 0) return;
  const Shape first = ShapeOf(op().operand(0));
  if (rule() == "gather" || rule() == "gather_nd" || rule() == "topk") {
    // Constant positions or counts on a freed axis were made for its old size.
    const Shape result = ShapeOf(op().result(0));
    const Value second = op().operand(std::min<size_t>(1, count - 1));
    for (const Axis& axis : first) {
      if (!axis.size.is_freed() || std::ranges::count(result, axis.size, &Axis::size) > 0) continue;
      if (rule() == "topk"
              ? trials_.Setting(op(), "k") == std::vector{trials_.Constant(axis.size.old())}
              : TrackOf(second) == nullptr) {
        throw Obstacle{"its constant operand was made for the old size"};
      }
    }
  }
  for (size_t i = 1; i < count && IsAmong(spec.short_name(), kNeverBroadcast); ++i) {
    const Shape other = ShapeOf(op().operand(i));
    const size_t shared = rule() == "matmul" ? 1 : first.size();
    for (size_t axis = 0; axis < shared && other.size() == first.size(); ++axis) {
      if (MayDiffer(first[axis].size, other[axis].size))
        throw Obstacle{"with other sizes, its operands differ in shape"};
    }
  }
  if (mixing != Mixing::kAllButFirst && mixing != Mixing::kAllButSecond) return;
  const size_t batch = mixing == Mixing::kAllButFirst ? 0 : 1;
  for (size_t i = 1; i < count && batch < first.size(); ++i) {
    if (!IsAmong(spec.operands[i].name, kPaired)) continue;
    for (const Shape& shape : ShapesOf(op().operand(i))) {
      if (shape.empty()) continue;
      const Extent& own = shape[std::min(batch, shape.size() - 1)].size;
      if (MayDiffer(own, first[batch].size)) {
        throw Obstacle{
            fmt::format("its {} would not have the size of the batch", spec.operands[i].name)};
      }
    }
  }
}

// Once the rows of all samples lie in one list, as after NMS, only a pointwise op leaves them
// apart.
void Tracer::FollowRagged() {
  size_t ragged = 0;
  size_t batched = 0;
  for (const Value operand : op().operands()) {
    const Track* const track = TrackOf(operand);
    if (track == nullptr) continue;
    ragged += track->is_ragged ? 1 : 0;
    for (const Shape& shape : track->shapes) {
      batched +=
          std::ranges::count_if(shape, [&](const Axis& axis) { return HoldsSamples(axis.size); });
    }
  }
  const bool makes_rows = rule() == "nms" && batched > 0;
  if (op().num_results() == 0 || (ragged == 0 && !makes_rows)) return;
  const bool is_pointwise = MixingOf(*specs().Of(op())) == Mixing::kBySize &&
                            IsAmong(rule(), "same copy scale") && batched == 0;
  if (ragged > 0 && !is_pointwise) RefuseMixing();
  for (const Value result : op().results()) {
    tracks_[result.id()]->is_ragged = !HasFreedAxis(ShapeOf(result));
  }
}

void Tracer::RequireSeparateSamples(size_t trial) {
  const OpSpec& spec = *specs().Of(op());
  const std::optional<Mixing> mixing = MixingOf(spec);
  if (mixing == Mixing::kReadsNoData) return;
  const OpView view(spec, op().attributes(), specs().release());
  const auto is_mixed = [&](size_t operand, Size axis, Size rank) {
    const auto names = [&](const Extent& each) {
      return !(each.old() != axis && each.old() + rank != axis);
    };
    switch (*mixing) {
      case Mixing::kAlongAxis: {
        if (operand > 0 && rule() == "gather") return false;
        const std::vector<Extent> axes = trials_.Setting(op(), rule() == "fft" ? "axes" : "axis");
        return axes.empty() || view.Flag("flatten") || std::ranges::any_of(axes, names);
      }
      case Mixing::kAllButFirst:
      case Mixing::kAllButSecond: {
        const bool is_paired =
            operand < spec.operands.size() && IsAmong(spec.operands[operand].name, kPaired);
        const Size batch = mixing == Mixing::kAllButFirst ? 0 : Min(1, rank - 1);
        return axis != batch || (operand != MainOperand(spec) && !is_paired);
      }
      case Mixing::kLastOne: return axis >= rank - 1;
      case Mixing::kLastTwo: return axis >= rank - 2;
      case Mixing::kFromNormAxis: {
        const std::vector<Extent> first = trials_.Setting(op(), "begin_norm_axis");
        return axis >=
               (first.empty() ? rank - 1 : first[0].old() + (first[0].old() < 0 ? rank : 0));
      }
      default: return false;
    }
  };

  size_t batched = 0;
  for (size_t i = 0; i < op().num_operands(); ++i) {
    const Track* const track = TrackOf(op().operand(i));
    for (size_t part = 0; track != nullptr && part < track->shapes.size(); ++part) {
      for (const size_t axis : AxesFollowing(track->shapes[part], trial)) {
        if (op().num_results() == 0) return;
        if (!mixing) throw Obstacle{"it is not known to keep the samples of a batch apart"};
        if (is_mixed(i, static_cast<int64_t>(axis), std::ssize(track->shapes[part])))
          RefuseMixing();
        ++batched;
      }
    }
  }
  const bool learns = rule() == "batch_norm"
                          ? !view.Flag("use_global_stats") &&
                                (!view.Flag("is_test") || view.Flag("trainable_statistics"))
                          : spec.FindAttribute("moving_rate") != nullptr && !view.Flag("is_test");
  if ((learns && batched > 0) || (rule() == "gather_nd" && batched > 1)) RefuseMixing();

  // A result has each sample once: not summed away, and not paired with every other.
  const bool is_list = rule() == "combine" || rule() == "unpack";
  for (const Value result : op().results()) {
    const Track& track = *TrackOf(result);
    const bool is_statistic = spec.FindAttribute("moving_rate") != nullptr;
    if (track.is_ragged || (result.index() > 0 && (result.use_empty() || is_statistic))) continue;
    for (const Shape& shape : track.shapes) {
      const size_t count = AxesFollowing(shape, trial).size();
      if (count > 1 || (count == 0 && batched > 0 && !is_list)) RefuseMixing();
    }
  }
}

}  // namespace pir::transform::shapes
