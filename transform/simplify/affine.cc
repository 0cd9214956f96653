// Ops that compute `factor * x + offset` with constants: batch norms, scales and biases.
#include <algorithm>
#include <cmath>
#include <optional>

#include "transform/simplify/patterns.h"

namespace pir::transform::simplify {
namespace {

// One pair for each channel.
struct Affine {
  std::vector<double> factors;
  std::vector<double> offsets;
};

// How a tensor's channels lie. With a count of 1, a constant may hold only one number.
struct Channels {
  size_t rank;
  size_t axis;
  size_t count;
};

bool IsEverywhere(const std::vector<double>& numbers, double number) {
  return std::ranges::all_of(numbers, [&](double each) { return each == number; });
}

// Reads the ops that scale and shift.
class Steps {
 public:
  explicit Steps(Sweep& sweep) : sweep_(sweep) {}

  const Operation* MakerOf(Value value) const {
    return sweep_.MakerOf(value, {"add", "subtract", "multiply", "divide", "scale"});
  }

  // The operand that is not a constant.
  Value InputOf(const Operation& op) const { return op.operand(IsSwapped(op) ? 1 : 0); }

  // Nothing unless the op's other operands are constants that differ only by channel.
  std::optional<Affine> Read(const Operation& op, const Channels& channels) const {
    const OpSpec& spec = *sweep_.specs().Of(op);
    const OpView view(spec, WithDefaults(op.context(), spec, op.attributes()),
                      sweep_.specs().release());
    if (Dtype(InputOf(op)) != Dtype(op.result(0))) return std::nullopt;
    if (spec.short_name() == "scale") return OfScale(op, view, channels);
    return spec.FindOperand("y") ? OfArithmetic(op, spec.short_name(), channels)
                                 : OfNorm(op, view, channels);
  }

 private:
  bool IsSwapped(const Operation& op) const {
    return sweep_.specs().Of(op)->FindOperand("y") && sweep_.IsConstant(op.operand(0));
  }

  std::optional<Affine> OfScale(const Operation& op, const OpView& view,
                                const Channels& channels) const {
    const Value scale = op.operand(1);
    if (!sweep_.IsConstant(scale) || !HasOneElement(scale.type())) return std::nullopt;
    const double factor = sweep_.Read(scale).ToDoubles().at(0);
    const double offset =
        view.attribute("bias").as_double() * (view.Flag("bias_after_scale") ? 1 : factor);
    return Affine{std::vector(channels.count, factor), std::vector(channels.count, offset)};
  }

  std::optional<Affine> OfArithmetic(const Operation& op, std::string_view name,
                                     const Channels& channels) const {
    const bool is_swapped = IsSwapped(op);
    const Value constant = op.operand(is_swapped ? 0 : 1);
    if ((is_swapped && name == "divide") || !IsByChannel(constant, channels) ||
        Dtype(constant) != Dtype(op.result(0)))
      return std::nullopt;
    const std::vector<double> numbers = sweep_.Read(constant).ToDoubles();
    Affine step{std::vector(channels.count, 1.0), std::vector(channels.count, 0.0)};
    for (size_t i = 0; i < channels.count; ++i) {
      const double number = numbers[i % numbers.size()];
      if (name == "multiply" || name == "divide") {
        step.factors[i] = name == "divide" ? 1 / number : number;
      } else {
        step.factors[i] = name == "subtract" && is_swapped ? -1 : 1;
        step.offsets[i] = name == "subtract" && !is_swapped ? -number : number;
      }
    }
    return step;
  }

  bool IsByChannel(Value constant, const Channels& channels) const {
    if (!sweep_.IsConstant(constant)) return false;
    const std::span<const int64_t> dims = sweep_.types().DimsOf(constant);
    if (dims.size() > channels.rank) return false;
    for (size_t i = 0; i < dims.size(); ++i) {
      const bool is_channels = channels.rank - dims.size() + i == channels.axis;
      if (dims[i] != 1 && !(is_channels && std::cmp_equal(dims[i], channels.count))) return false;
    }
    return true;
  }

  // A batch norm is plain only at inference. `affine_channel` has no statistics.
  std::optional<Affine> OfNorm(const Operation& op, const OpView& view,
                               const Channels& channels) const {
    const bool has_statistics = view.spec().FindOperand("mean").has_value();
    const bool is_inference = view.Flag("is_test") && !view.Flag("trainable_statistics");
    if (channels.rank < 2 || view.ChannelAxis(channels.rank) != channels.axis ||
        (has_statistics ? !is_inference : view.Text("data_layout") == "AnyLayout"))
      return std::nullopt;
    for (size_t i = 1; i < op.num_operands(); ++i) {
      const Value operand = op.operand(i);
      if (operand.type() &&
          (!sweep_.IsConstant(operand) ||
           CountOf(sweep_.types().Of(operand)) != static_cast<int64_t>(channels.count)))
        return std::nullopt;
    }
    const auto read = [&](std::string_view name, double fallback) {
      const std::optional<size_t> index = view.spec().FindOperand(name);
      return index && op.operand(*index).type() ? sweep_.Read(op.operand(*index)).ToDoubles()
                                                : std::vector(channels.count, fallback);
    };
    const double epsilon = has_statistics ? view.attribute("epsilon").as_double() : 0;
    const std::vector<double> means = read("mean", 0);
    const std::vector<double> variances = read("variance", 1);
    Affine step{read("scale", 1), read("bias", 0)};
    for (size_t i = 0; i < channels.count; ++i) {
      step.factors[i] /= std::sqrt(variances[i] + epsilon);
      step.offsets[i] -= means[i] * step.factors[i];
    }
    return step;
  }

  Sweep& sweep_;
};

// A convolution or a product, whose second operand is a weight.
struct Layer {
  Operation* op;
  Channels channels;
  // The weight is read as [groups, outer, channels of a group, inner].
  int64_t groups = 1;
  int64_t outer = 1;
};

std::optional<Layer> LayerOf(Sweep& sweep, Value value) {
  Operation* const op =
      sweep.MakerOf(value, {"conv2d", "depthwise_conv2d", "conv3d", "conv2d_transpose",
                            "depthwise_conv2d_transpose", "conv3d_transpose", "matmul"});
  if (op == nullptr || !HasOneUse(value) || !sweep.types().IsAsDeclared(value)) return std::nullopt;
  const Value weight = op->operand(1);
  const DataType dtype = Dtype(weight);
  // A layer with quantised inputs has weights on a grid, and float16 has too few digits to spare.
  if (!sweep.weights().IsWeight(weight) || !sweep.IsConstant(weight) || dtype != Dtype(value) ||
      (dtype != DataType::kFloat32 && dtype != DataType::kFloat64) ||
      CountOf(weight.type()).value_or(0) == 0 ||
      IsQuantiser(sweep.specs(), op->operand(0).defining_op()))
    return std::nullopt;
  const OpView view(*sweep.specs().Of(*op), op->attributes(), sweep.specs().release());
  const std::span<const int64_t> dims = weight.type().dims();
  const size_t rank = value.type().dims().size();
  const auto count = [](int64_t size) { return static_cast<size_t>(size); };
  if (view.spec().short_name() == "matmul") {
    if (dims.size() != 2 || rank == 0) return std::nullopt;
    return view.Flag("transpose_y") ? Layer{op, {rank, rank - 1, count(dims[0])}}
                                    : Layer{op, {rank, rank - 1, count(dims[1])}, 1, dims[0]};
  }
  if (dims.size() != rank || rank < 4) return std::nullopt;
  const size_t axis = view.ChannelAxis(rank);
  if (!view.spec().short_name().ends_with("_transpose"))
    return Layer{op, {rank, axis, count(dims[0])}};
  const int64_t groups = view.attribute("groups").as_int();
  if (groups < 1 || dims[0] % groups != 0) return std::nullopt;
  return Layer{op, {rank, axis, count(groups * dims[1])}, groups, dims[0] / groups};
}

// Null if an element is not finite.
template <typename T>
Tensor ScaledWeight(const Tensor& weight, const Layer& layer, const std::vector<double>& factors) {
  const semantics::Array<T> scaled = semantics::Memory().Copy<T>(weight);
  const int64_t width = std::ssize(factors) / layer.groups;
  const int64_t inner = scaled.size() / std::ssize(factors) / layer.outer;
  T* element = scaled.begin();
  for (int64_t row = 0; row < layer.groups * layer.outer; ++row) {
    for (int64_t channel = 0; channel < width; ++channel) {
      const double factor = factors[(row / layer.outer * width) + channel];
      for (const T* const end = element + inner; element != end; ++element) {
        *element = static_cast<T>(*element * factor);
        if (!std::isfinite(*element)) return {};
      }
    }
  }
  return scaled.tensor();
}

// The shape in which a bias needs no reshape. Paddle's own exports fold to the same.
Tensor BiasOf(const Layer& layer, const std::vector<double>& offsets) {
  const bool is_product = Rank(layer.op->operand(1)) == 2;
  Dims shape(is_product ? 1 : layer.channels.rank, 1);
  shape[is_product ? 0 : layer.channels.axis] = std::ssize(offsets);
  return Tensor::Of(Dtype(layer.op->result(0)), shape, offsets);
}

// A layer and what may follow it, each read only by the next. A convolution along one axis is one
// along two, and a `squeeze`.
struct Stage {
  Layer layer;
  const Operation* addition;
  const Operation* squeeze;
  // Of the last result.
  Channels channels;
};

std::optional<Stage> StageEndingIn(Sweep& sweep, Value x) {
  const Operation* const squeeze = HasOneUse(x) ? sweep.MakerOf(x, {"squeeze"}) : nullptr;
  const Value sum = squeeze != nullptr ? squeeze->operand(0) : x;
  const Operation* const addition = HasOneUse(sum) ? sweep.MakerOf(sum, {"add"}) : nullptr;
  const std::optional<Layer> layer =
      LayerOf(sweep, addition != nullptr ? Steps(sweep).InputOf(*addition) : sum);
  if (!layer) return std::nullopt;
  Channels channels = layer->channels;
  if (squeeze != nullptr) {
    const Dims axes = sweep.types().IntegersOf(squeeze->operand(1)).value_or(Dims());
    if (axes.size() != 1 || !sweep.types().IsInferred(x) || !sweep.types().IsAsDeclared(x) ||
        Rank(x) + 1 != Rank(sum) || AxisOf(sum, axes[0]) == channels.axis)
      return std::nullopt;
    --channels.rank;
    if (AxisOf(sum, axes[0]) < channels.axis) --channels.axis;
  }
  return Stage{*layer, addition, squeeze, channels};
}

// What the stage's bias and then `op` do to the layer's result.
std::optional<Affine> StepsAfterLayer(Sweep& sweep, const Stage& stage, const Operation& op) {
  // Adding this much is a way to round, which merging would undo.
  constexpr double kRoundingOffset = 0x1p22;
  const Steps steps(sweep);
  std::optional<Affine> step = steps.Read(op, stage.channels);
  if (step && stage.addition != nullptr) {
    const std::optional<Affine> bias = steps.Read(*stage.addition, stage.layer.channels);
    if (!bias) return std::nullopt;
    for (size_t i = 0; i < step->offsets.size(); ++i) {
      if (!(std::abs(bias->offsets[i]) < kRoundingOffset)) return std::nullopt;
      step->offsets[i] += bias->offsets[i] * step->factors[i];
    }
  }
  const auto is_finite = [](double number) { return std::abs(number) < 0x1p127; };
  return step && std::ranges::all_of(step->offsets, is_finite) ? step : std::nullopt;
}

// Returns whether it did.
bool ScaleWeight(Sweep& sweep, const Layer& layer, const std::vector<double>& factors) {
  const Value weight = layer.op->operand(1);
  const uint64_t bytes = *CountOf(weight.type()) * ByteSize(Dtype(weight));
  if (!HasOneUse(weight) && bytes > kMostGrowth) return false;
  const auto scale =
      Dtype(weight) == DataType::kFloat32 ? ScaledWeight<float> : ScaledWeight<double>;
  const Tensor scaled = scale(sweep.Read(weight), layer, factors);
  if (scaled) sweep.SetOperand(*layer.op, 1, sweep.weights().Add(scaled, weight));
  return static_cast<bool>(scaled);
}

// The step after a layer, or after a layer and its bias, goes into the weight and the bias.
void FoldIntoLayer(Rewriter& e, Sweep& sweep) {
  const Operation& op = e.op();
  const std::optional<Stage> stage = StageEndingIn(sweep, Steps(sweep).InputOf(op));
  if (!stage || stage->layer.op->parent() != op.parent() || !UsesOnlyFirst(op) ||
      !sweep.MayReplace(op.result(0)))
    return;
  const Layer& layer = stage->layer;
  const std::optional<Affine> step = StepsAfterLayer(sweep, *stage, op);
  if (!step) return;
  const bool scales = !IsEverywhere(step->factors, 1);
  // A lone step that only shifts is the layer's bias already.
  if (!scales && stage->addition == nullptr && e.spec().short_name() != "batch_norm") return;
  if (scales && !ScaleWeight(sweep, layer, step->factors)) return;

  Value result = layer.op->result(0);
  if (!IsEverywhere(step->offsets, 0)) {
    // The bias is named after the one that it replaces, if that is a weight.
    Value like = layer.op->operand(1);
    for (const Value operand : (stage->addition != nullptr ? *stage->addition : op).operands()) {
      if (sweep.weights().IsWeight(operand)) like = operand;
    }
    result = e.Emit("add", {result, sweep.weights().Add(BiasOf(layer, step->offsets), like)});
  }
  if (stage->squeeze != nullptr) result = e.Emit("squeeze", {result, stage->squeeze->operand(1)});
  sweep.Replace(e, {result});
}

// Two steps with one number each become a `scale`. Its numbers must be exact, since such steps
// often compute positions, which are then cut to integers.
void MergeScales(Rewriter& e, Sweep& sweep) {
  // A larger offset would cost the sum digits that the first step's result had.
  constexpr double kMostOffset = 64;
  const Steps steps(sweep);
  const Value result = e.op().result(0);
  const Value middle = steps.InputOf(e.op());
  const Operation* const inner = HasOneUse(middle) ? steps.MakerOf(middle) : nullptr;
  if (inner == nullptr || Dtype(result) != DataType::kFloat32) return;
  const Value x = steps.InputOf(*inner);
  if (!sweep.sharing().IsSteady(x) || !sweep.types().IsAsDeclared(x)) return;
  const Channels all{x.type().dims().size(), 0, 1};
  const std::optional<Affine> first = steps.Read(*inner, all);
  const std::optional<Affine> second = first ? steps.Read(e.op(), all) : std::nullopt;
  if (!second) return;
  const double carried = first->offsets[0] * second->factors[0];
  const double factor = first->factors[0] * second->factors[0];
  const double offset = carried + second->offsets[0];
  const auto is_exact = [](double number) {
    return number == 0 || (std::abs(number) > 0x1p-64 && std::abs(number) < 0x1p64 &&
                           static_cast<float>(number) == number);
  };
  if (is_exact(factor) && is_exact(offset) && std::abs(carried) <= kMostOffset &&
      sweep.MayReplace(result))
    sweep.Replace(e, {Scaled(e, x, factor, offset)});
}

}  // namespace

Patterns AffineSteps(Sweep& sweep) {
  constexpr std::string_view kSteps = "add subtract multiply divide scale";
  constexpr std::string_view kFolded = "folded into the weights of the layer before";
  return {sweep.Rule("batch-norm", Ops("batch_norm affine_channel"), kFolded, FoldIntoLayer),
          sweep.Rule("scale-and-bias", Ops(kSteps), kFolded, FoldIntoLayer),
          sweep.Rule("scale-chain", Ops(kSteps), "merged with the scale before", MergeScales)};
}

}  // namespace pir::transform::simplify
