// Ops that make a tensor from settings, or from another's shape.
#include <cmath>

#include "semantics/family.h"
#include "ir/base/strings.h"

namespace pir::semantics::creation {
namespace {

// Legacy programs write -1 for a size that another input gives.
Sizes ShapeSetting(const Query& op) {
  Sizes shape = op.Ints("shape");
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

void Arange(Query& op) {
  const double step = op.Real("step");
  if (step == 0) Fail("V327", "step is 0");
  const double count = (op.Real("end") - op.Real("start")) / step;
  // The count for a fractional step depends on the precision in which the kernel divides.
  op.Set({step == std::trunc(step) && count >= 0 ? Size::OfReal(std::ceil(count)) : Size()});
}

double ElementOf(Size size) {
  return size.known() ? static_cast<double>(size.value()) : kUnknownElement;
}

void ShapeOf(Query& op) {
  const Sizes shape = op.Shape(0);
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
void Constant(Call& op) {
  const Tensor values = op.Cast(op.Setting(op.spec().constant), op.ResultDtype());
  op.Set(values.size() == 1 ? op.Broadcasted(values.Reshaped({}), op.ResultShape()) : values.Reshaped(op.ResultShape()));
}

constexpr Kernel kKernels[] = {
    {"full full_int_array assign_value", Constant},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::creation
