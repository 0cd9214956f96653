// Ops that make a tensor from settings, or from another's shape.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::creation {
namespace {

// Legacy programs write -1 for a size that another input gives.
Sizes ShapeSetting(const Query& op) {
  Sizes shape = op.Ints(op.OneOf({"shape", "dims", "input_dims"}));
  RequireAtLeast("shape", shape, kDynamic);
  for (Size& size : shape) {
    if (size == kDynamic) size = {};
  }
  return shape;
}

void Create(Query& op) {
  const Sizes shape = ShapeSetting(op);
  op.Set(shape);
  const Size count = Product(shape);
  if (op.arguments().empty() || !(count <= int64_t{kMaxLength})) return;
  const Elements values = op.Reals(op.arguments()[0]);
  op.result().elements = values.size() == 1 ? Elements(count.value(), values[0]) : values;
}

void IntArray(Query& op) {
  const Elements values = op.Reals("value");
  op.Set({std::ssize(values)});
  op.result().elements = values;
}

void BatchSizeLike(Query& op) {
  const Sizes input = op.Shape(0);
  Sizes shape = ShapeSetting(op);
  const Size batch = input[Axis(op.Int("input_dim_idx"), input.size())];
  // With LoD, the batch size is the number of sequences.
  const bool has_lod = !op.TypeOf(0).desc().lod.empty();
  shape[Axis(op.Int("output_dim_idx"), shape.size())] = has_lod ? Size() : batch;
  op.Set(shape);
}

// Each argument is one size: a number, a setting, or `?`.
void Fixed(Query& op) {
  Sizes shape;
  for (const std::string_view word : op.arguments()) {
    const std::optional<int64_t> number = ParseNumber<int64_t>(word);
    shape.push_back(number ? *number : op.Int(word));
  }
  op.Set(shape);
}

// With an argument, the range includes its end.
void Arange(Query& op) {
  const double start = op.Real("start");
  const double step = op.Real("step");
  if (step == 0) Fail("V327", "step is 0");
  const double end = op.Real("end");
  const double steps = (end - start) / step;
  // With fractions, the count depends on the dtype in which the kernel divides.
  const bool is_exact = std::ranges::all_of(std::array{start, end, step}, [](double x) {
    return x == std::trunc(x) && std::abs(x) < 0x1p53;
  });
  op.Set({is_exact && steps >= 0
              ? Size::OfReal(op.arguments().empty() ? std::ceil(steps) : std::floor(steps) + 1)
              : Size()});
}

double ElementOf(Size size) {
  return size.known() ? static_cast<double>(size.value()) : kUnknownElement;
}

void ShapeOf(Query& op) {
  Sizes shape = op.Shape(0);
  // SelectedRows hold only some of the rows that they declare.
  if (op.TypeOf(0).is(TypeKind::kSelectedRows) && !shape.empty()) shape[0] = {};
  op.Set({std::ssize(shape)});
  Elements& elements = op.result().elements.emplace();
  for (const Size size : shape) elements.push_back(ElementOf(size));
}

void Numel(Query& op) {
  op.Set({});
  op.result().elements = Elements{ElementOf(Product(op.Shape(0)))};
}

// The operand's shape with one more size, which the argument names.
void Append(Query& op) {
  if (op.arguments().empty()) return;
  Sizes shape = op.Indices(0);
  const Size size = op.Int(op.arguments()[0]);
  shape.push_back(size < 0 ? Size() : size);
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"create", Create}, {"int_array", IntArray}, {"batch_size_like", BatchSizeLike},
    {"fixed", Fixed},   {"arange", Arange},      {"shape", ShapeOf},
    {"numel", Numel},   {"append", Append},
};

// One number stands for all elements.
void SetAll(Call& op, const Tensor& numbers, const Dims& shape) {
  const Tensor values = op.Cast(numbers, op.ResultDtype());
  op.Set(values.size() == 1 ? op.Broadcasted(values.Reshaped({}), shape) : values.Reshaped(shape));
}

void Constant(Call& op) { SetAll(op, op.Setting(op.spec().constant), op.ResultShape()); }

void FillWithValue(Call& op) { SetAll(op, op.Setting("value").Reshaped({}), op.ResultShape()); }

template <int kNumber>
void FillWith(Call& op) {
  SetAll(op, ScalarOf(DataType::kInt64, kNumber), op.ResultShape());
}

void FillForBatch(Call& op) {
  const Tensor& x = op.Input();
  const size_t axis = AxisAmong(op.Int("input_dim_idx"), x.shape().size());
  Dims shape = op.Ints("shape");
  shape[AxisAmong(op.Int("output_dim_idx"), shape.size())] =
      axis == 0 && !x.lod().empty() ? std::ssize(x.lod().back()) - 1 : x.shape()[axis];
  SetAll(op, op.Setting("value"), shape);
}

// Each element is the one before plus the step, so that rounding errors add up as in Paddle.
template <bool kIncludesEnd>
void CountUp(Call& op) {
  WithNumbers<kReals>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    const auto setting = [&](std::string_view name) {
      return op.As<T>(op.Setting(name).Reshaped({}))[0];
    };
    const T step = setting("step");
    if (step == 0) throw Error("step is 0");
    T value = setting("start");
    const T span = setting("end") - value;
    const double steps = std::is_integral_v<T>
                             ? static_cast<double>(span) / static_cast<double>(step)
                             // NOLINTNEXTLINE(bugprone-integer-division): only floats come here.
                             : static_cast<double>(span / step);
    const Size count = Size::OfReal(kIncludesEnd ? std::floor(steps) + 1 : std::ceil(steps));
    if (!count.known()) throw Error("its range is not a number");
    const Array<T> out = op.Unfilled<T>({std::max<int64_t>(count.value(), 0)});
    for (T& element : out) element = std::exchange(value, value + step);
    op.Set(out);
  });
}

void SetIntegers(Call& op, const Dims& integers) {
  SetAll(op, {DataType::kInt64, {std::ssize(integers)}, std::as_bytes(std::span(integers))},
         op.ResultShape());
}

void OneHot(Call& op) {
  const auto classes = op.As<int64_t>(0);
  const Array<float> out = op.New<float>(op.ResultShape());
  const int64_t depth = out.dim(-1);
  for (int64_t i = 0; i < classes.size(); ++i) out[(i * depth) + Checked(classes[i], depth)] = 1;
  op.Set(out);
}

// A negative `max_len` stands for the greatest length.
void SequenceMask(Call& op) {
  const auto lengths = op.As<double>(0);
  int64_t width = op.Int("max_len");
  if (width < 0) width = lengths.size() == 0 ? 0 : std::ranges::max(op.As<int64_t>(0));
  Dims shape = lengths.shape();
  shape.push_back(width);
  const Array<bool> mask = op.Unfilled<bool>(shape);
  for (int64_t i = 0; i < mask.size(); ++i)
    mask[i] = static_cast<double>(i % width) < lengths[i / width];
  op.Set(mask);
}

// The bounds take the result's dtype first. Each half is counted from its own end, which is exact.
Array<double> EvenlySpaced(const Call& op) {
  const auto bound = [&](Field field) {
    return op.As<double>(op.Cast(op.Input(field), op.ResultDtype()).Reshaped({}))[0];
  };
  const double start = bound("start");
  const double stop = bound("stop");
  const Array<double> out = op.New<double>(op.ResultShape(), start);
  const int64_t count = out.size();
  if (count == 1) return out;
  const double step = (stop - start) / static_cast<double>(count - 1);
  for (int64_t i = 0; i < count; ++i)
    out[i] = i < count / 2 ? start + (step * static_cast<double>(i))
                           : stop - (step * static_cast<double>(count - 1 - i));
  return out;
}

void SpacedPowers(Call& op) {
  const double base = op.As<double>(op.Cast(op.Input("base"), op.ResultDtype()).Reshaped({}))[0];
  const Array<double> out = EvenlySpaced(op);
  for (double& element : out) element = std::pow(base, element);
  op.Set(out);
}

void ShardIndex(Call& op) {
  const int64_t total = op.Int("index_num");
  const int64_t shards = op.Int("nshards");
  if (total <= 0 || shards <= 0) throw Error("index_num and nshards must be positive");
  const int64_t own = Checked(op.Int("shard_id"), shards);
  const int64_t size = ((total - 1) / shards) + 1;
  const int64_t ignored = op.Int("ignore_value");
  const Array<int64_t> out = op.Copy<int64_t>(op.Input());
  for (int64_t& index : out) index = Checked(index, total) / size == own ? index % size : ignored;
  op.Set(out);
}

constexpr Kernel kKernels[] = {
    {"full full_int_array assign_value", Constant},
    {"full_like full_with_tensor fill", FillWithValue},
    {"zeros zeros_like empty empty_like", FillWith<0>},
    {"ones ones_like", FillWith<1>},
    {"full_batch_size_like", FillForBatch},
    {"arange", CountUp<false>},
    {"range_v2", CountUp<true>},
    {"shape shape64", [](Call& op) { SetIntegers(op, op.Input().shape()); }},
    {"numel", [](Call& op) { SetIntegers(op, {op.Input().size()}); }},
    {"is_empty", [](Call& op) { SetIntegers(op, {op.Input().size() == 0 ? 1 : 0}); }},
    {"one_hot", OneHot},
    {"sequence_mask", SequenceMask},
    {"linspace", [](Call& op) { op.Set(EvenlySpaced(op)); }},
    {"logspace", SpacedPowers},
    {"shape_broadcast",
     [](Call& op) { SetIntegers(op, BroadcastShape(op.Ints("x"), op.Ints("y"))); }},
    {"shard_index", ShardIndex},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::creation
