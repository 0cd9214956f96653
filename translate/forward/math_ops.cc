#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "translate/forward/handlers.h"

namespace pir::forward {
namespace {

using Shape = absl::InlinedVector<int64_t, 8>;

Shape Joined(Dims front, Dims back) {
  Shape shape(front.begin(), front.end());
  shape.insert(shape.end(), back.begin(), back.end());
  return shape;
}

// As in Paddle, unknown sizes are simply multiplied in, so two of them cancel.
int64_t Product(Dims dims) {
  uint64_t product = 1;
  for (const int64_t size : dims) product *= static_cast<uint64_t>(size);
  return std::max(static_cast<int64_t>(product), kDynamic);
}

// An operand of `mul`, with its sizes split into those of the rows and those of the columns.
struct Matrix {
  Matrix(const Step& step, std::string_view slot, std::string_view attribute)
      : value(step.Tensor(slot)) {
    const Dims dims = value.type().dims();
    const int64_t split = step.op().GetInt(attribute, 1);
    if (split < 0 || split > std::ssize(dims)) {
      throw Error(
          fmt::format("'{}' is {}, but '{}' has rank {}", attribute, split, slot, dims.size()));
    }
    rows = dims.first(static_cast<size_t>(split));
    columns = dims.subspan(static_cast<size_t>(split));
  }
  Value Flattened(const Step& step) const {
    return step.emit().Reshape(step.builder(), value, Shape{Product(rows), Product(columns)});
  }

  Value value;
  Dims rows;
  Dims columns;
};

// Makes the first two operands of `mul` or its gradient.
std::pair<Matrix, Matrix> AddFactors(Step& step) {
  step.SliceInputs();
  const Matrix x(step, "X", "x_num_col_dims");
  const Matrix y(step, "Y", "y_num_col_dims");
  step.AddOperand(x.Flattened(step));
  step.AddOperand(y.Flattened(step));
  return {x, y};
}

// With a size unknown, the shape is put together at run time.
Value PadUnknownShape(const Step& step, Value y, const Shape& ones) {
  Context& context = step.context();
  Builder& builder = step.builder();
  Emitter& emit = step.emit();
  const Shape padded = Joined(y.type().dims(), ones);
  const bool is_wide = emit.Has("pd_op.shape64");
  const DataType dtype = is_wide ? DataType::kInt64 : DataType::kInt32;
  const Value shape = emit.Op(builder, is_wide ? "pd_op.shape64" : "pd_op.shape", {y},
                              Type::Tensor(context, dtype, Shape{std::ssize(y.type().dims())}));
  const Value tail = emit.Ints(builder, ones);
  const Type parts[] = {shape.type(), tail.type()};
  const Value list =
      emit.Op(builder, "builtin.combine", {shape, tail}, Type::Vector(context, parts));
  const Value axis = emit.Constant(builder, Attribute::Int32(context, 0));
  const Value target = emit.Op(builder, "pd_op.concat", {list, axis},
                               Type::Tensor(context, dtype, Shape{std::ssize(padded)}));
  return emit.WithXShape(builder, "pd_op.reshape", y, target, padded);
}

}  // namespace

void TranslateBroadcast(Step& step) {
  int64_t axis = step.op().GetInt("axis", -1);
  if (axis != -1) {
    step.SliceInputs();
    const Value x = step.translator().Read(step.op().OnlyInput("X"));
    Value y = step.Tensor("Y");
    const Dims dims = y.type().dims();
    const int64_t rank = std::ssize(x.type().dims());
    if (axis < -rank) throw Error(fmt::format("'axis' is {}, but 'X' has rank {}", axis, rank));
    if (axis < 0) axis += rank;
    if (axis < rank - std::ssize(dims)) {
      const Shape ones(static_cast<size_t>(rank - std::ssize(dims) - axis), 1);
      // Broadcasting makes leading sizes of 1 needless. Paddle began to add them as it dropped
      // XShape.
      const Shape leading(step.emit().HasXShape("pd_op.reshape") ? 0 : static_cast<size_t>(axis),
                          1);
      y = std::find(dims.begin(), dims.end(), kDynamic) != dims.end()
              ? PadUnknownShape(step, y, ones)
              : step.emit().Reshape(step.builder(), y, Joined(Joined(leading, dims), ones));
    }
    step.AddOperand(x);
    step.AddOperand(y);
  }
  step.Create();
}

void TranslateBroadcastGrad(Step& step) {
  step.Create();
  const auto names = step.op().Output("Y@GRAD");
  if (step.op().GetInt("axis", -1) == -1 || names.empty()) return;
  const Value gradient = step.translator().Read(names[0]);
  const Dims wanted = step.Tensor("Y").type().dims();
  const Dims declared = gradient.type().dims();
  if (!gradient || std::equal(wanted.begin(), wanted.end(), declared.begin(), declared.end()))
    return;
  step.Redefine("Y@GRAD", step.emit().Reshape(step.builder(), gradient, wanted));
}

void TranslateMatmul(Step& step) {
  constexpr double kTolerance = 1e-6;
  const Value product = step.Create()->result(0);
  const double alpha = step.op().GetReal("alpha", 1);
  if (std::abs(alpha - 1) < kTolerance) return;
  Context& context = step.context();
  const Value factor =
      step.emit().Constant(step.builder(), Attribute::Float32(context, static_cast<float>(alpha)));
  step.Redefine("Out",
                step.emit().Op(step.builder(), "pd_op.scale", {product, factor}, product.type(),
                               {{"bias", Attribute::Float32(context, 0)},
                                {"bias_after_scale", Attribute::Bool(context, true)}}));
}

void TranslateMul(Step& step) {
  const auto [x, y] = AddFactors(step);
  const Value product = step.Create()->result(0);
  step.Redefine("Out", step.emit().Reshape(step.builder(), product, Joined(x.rows, y.columns)));
}

void TranslateMulGrad(Step& step) {
  const auto [x, y] = AddFactors(step);
  step.AddOperand(step.emit().Reshape(step.builder(), step.Tensor("Out@GRAD"),
                                      Shape{Product(x.rows), Product(y.columns)}));
  const Operation* const made = step.Create();
  constexpr std::string_view kSlots[][2] = {{"X", "X@GRAD"}, {"Y", "Y@GRAD"}};
  for (size_t i = 0; i < std::size(kSlots); ++i) {
    if (!made->result(i).type()) continue;
    const legacy::Var& input = step.translator().Var(step.op().OnlyInput(kSlots[i][0]));
    step.Redefine(kSlots[i][1], step.emit().Reshape(step.builder(), made->result(i), input.dims));
  }
}

}  // namespace pir::forward
