// Matrix products, and the layers that consist of one.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/matrix.h"

namespace pir::semantics::products {
namespace {

Transposes TransposesOf(const OpView& op) {
  return {op.Flag("transpose_x") || op.Flag("trans_x"),
          op.Flag("transpose_y") || op.Flag("trans_y") || op.Flag("transpose_weight")};
}

Sizes ProductShape(const Query& op, size_t left, size_t right) {
  Sizes x = op.Shape(left, 1);
  Sizes y = op.Shape(right, 1);
  const bool x_is_vector = x.size() == 1;
  const bool y_is_vector = y.size() == 1;
  if (x_is_vector) {
    x.insert(x.begin(), 1);
  } else if (TransposesOf(op).a) {
    std::swap(x.back(), x[x.size() - 2]);
  }
  if (y_is_vector) {
    y.push_back(1);
  } else if (TransposesOf(op).b) {
    std::swap(y.back(), y[y.size() - 2]);
  }
  if (x.back() != y[y.size() - 2]) {
    Fail("V319",
         fmt::format("{} and {} cannot be multiplied: {} columns meet {} rows", op.Describe(left),
                     op.Describe(right), Str(x.back()), Str(y[y.size() - 2])));
  }
  Sizes shape = Broadcast(Part(x, 0, x.size() - 2), Part(y, 0, y.size() - 2));
  if (!x_is_vector) shape.push_back(x[x.size() - 2]);
  if (!y_is_vector) shape.push_back(y.back());
  return shape;
}

void Matmul(Query& op) {
  const size_t left = op.arguments().empty() ? 0 : op.Operand(op.arguments()[0]);
  const DataType dtype = op.Dtype(left);
  // Paddle converts one of two unlike operands, and sums products of bytes in a wider type.
  op.result().dtype =
      dtype == op.Dtype(left + 1) && ByteSize(dtype) > 1 ? dtype : DataType::kUndefined;
  op.Set(ProductShape(op, left, left + 1));
}

void RequireInner(Size columns, Size rows) {
  if (columns != rows)
    Fail("V319", fmt::format("{} columns meet {} rows", Str(columns), Str(rows)));
}

// With `padding_weights`, the weights have this many spare rows and columns.
constexpr int64_t kWeightPadding = 4;

// Each operand is a matrix whose rows are its first few axes.
void FlatMatmul(Query& op) {
  const Sizes x = op.Shape(0, 1);
  Sizes y = op.Shape(1, 2);
  if (op.Flag("padding_weights")) y = {y[0] - kWeightPadding, y[1] - kWeightPadding};
  const size_t x_rows = Axis(op.Int(op.OneOf({"in_num_col_dims", "x_num_col_dims"})), x.size());
  const size_t y_rows = op.Has("y_num_col_dims") ? Axis(op.Int("y_num_col_dims"), y.size()) : 1;
  RequireInner(Product(Part(x, x_rows)), Product(Part(y, 0, y_rows)));
  op.Set(Concat(Part(x, 0, x_rows), Part(y, y_rows)));
}

// The first and the last may be vectors.
void MultiDot(Query& op) {
  std::optional<Sizes> product;
  for (const TensorType& factor : op.List(0)) {
    const Sizes& shape = *factor.shape;
    if (shape.empty() || shape.size() > 2 || (product && product->empty()))
      Fail("V310", fmt::format("a factor of the shape {} does not suit the others", Str(shape)));
    if (product) RequireInner(product->back(), shape[0]);
    product = product ? Concat(Part(*product, 0, product->size() - 1), Part(shape, 1)) : shape;
  }
  if (product) op.Set(*product);
}

void Kron(Query& op) {
  Sizes x = op.Shape(0);
  Sizes y = op.Shape(1);
  if (x.size() < y.size()) std::swap(x, y);
  for (size_t i = 1; i <= y.size(); ++i) x[x.size() - i] = x[x.size() - i] * y[y.size() - i];
  op.Set(x);
}

// Of the two operands from `left` on, in the result's shape. A vector is one row, or one column.
template <typename T>
Array<T> ProductOf(const Call& op, size_t left) {
  Array<const T> x = op.As<T>(left);
  Array<const T> y = op.As<T>(left + 1);
  const Transposes transposes = {TransposesOf(op).a && x.rank() > 1,
                                 TransposesOf(op).b && y.rank() > 1};
  if (x.rank() == 1) x = x.Reshaped({1, x.size()});
  if (y.rank() == 1) y = y.Reshaped({y.size(), 1});
  return MatrixProduct(op, x, y, transposes).Reshaped(op.ResultShape());
}

// Adds the operand `term`, broadcast and times `factor`.
template <typename T>
void Add(const Call& op, const Array<T>& sum, const Tensor& term, T factor = 1) {
  const Array<const T> elements = op.As<T>(term);
  if (BroadcastShape(sum.shape(), term.shape()) != sum.shape())
    throw Error(fmt::format("{} cannot be added to a product of the shape {}", Str(term.shape()),
                            Str(sum.shape())));
  ForEachRun(sum.shape(), StridesOf(sum.shape()), BroadcastStrides(term.shape(), sum.shape()),
             [&](const Run& run) {
               T* const out = sum.begin() + run.first;
               const T* const in = elements.begin() + run.offsets[1];
               for (int64_t i = 0; i < run.count; ++i) out[i] += factor * in[i * run.steps[1]];
             });
}

template <typename T>
void Activate(const Array<T>& x, std::string_view activation) {
  if (activation == "relu") {
    for (T& element : x) element = element < 0 ? 0 : element;
  } else if (!activation.empty() && activation != "none") {
    throw Error(fmt::format("pirkit cannot apply the activation '{}' here", activation));
  }
}

// Of unlike operands it is the wider. Products of bytes are summed in int32.
DataType ProductDtype(DataType x, DataType y) {
  using enum DataType;
  if (x == y) return x == kInt8 ? kInt32 : x;
  const auto has = [&](DataType dtype) { return x == dtype || y == dtype; };
  if (IsComplex(x) || IsComplex(y))
    return has(kComplex128) || has(kFloat64) ? kComplex128 : kComplex64;
  if (has(kFloat64)) return kFloat64;
  throw Error(fmt::format("pirkit does not multiply {} by {}", Name(x), Name(y)));
}

void RequireOneDtype(const Call& op) {
  if (op.Input(0).dtype() != op.Input(1).dtype()) throw Error("its operands must have one dtype");
}

void RunMatmul(Call& op) {
  const DataType dtype = ProductDtype(op.Input(0).dtype(), op.Input(1).dtype());
  WithNumbers<kAllNumbers>(
      dtype, [&]<typename T>(T) { op.Set(op.Cast(ProductOf<T>(op, 0).tensor(), dtype)); });
}

// The product times `alpha`, plus `input` times `beta` or else `bias`, and then an activation.
void RunAffine(Call& op) {
  WithNumbers<kFloats>(op.Input().dtype(), [&]<typename T>(T) {
    const Array<T> y = ProductOf<T>(op, op.Has("beta") ? 1 : 0);
    if (const auto alpha = static_cast<T>(op.Has("alpha") ? op.Real("alpha") : 1); alpha != 1) {
      for (T& element : y) element *= alpha;
    }
    // As in BLAS, a factor of 0 hides a NaN.
    if (op.Has("beta") && op.Real("beta") != 0)
      Add(op, y, op.Input("input"), static_cast<T>(op.Real("beta")));
    if (op.Has("bias")) Add(op, y, op.Input("bias"));
    Activate(y, op.Text("activation"));
    op.Set(y);
  });
}

void RunFlatMatmul(Call& op) {
  const auto as_matrix = [](const Tensor& x, int64_t axis) {
    const Dims around = AroundAxis(x.shape(), axis);
    return x.Reshaped({around[0], Count({around[1], around[2]})});
  };
  const Tensor x = as_matrix(op.Input(0), op.Int(op.OneOf({"in_num_col_dims", "x_num_col_dims"})));
  Tensor weights = as_matrix(op.Input(1), op.Has("y_num_col_dims") ? op.Int("y_num_col_dims") : 1);
  if (const Dims padded = weights.shape(); op.Flag("padding_weights")) {
    weights = op.Strided(weights, {padded[0] - kWeightPadding, padded[1] - kWeightPadding},
                         StridesOf(padded));
  }
  WithNumbers<kFloats>(x.dtype(), [&]<typename T>(T) {
    const Array<T> y = MatrixProduct(op, op.As<T>(x), op.As<T>(weights));
    if (op.Has("bias")) Add(op, y, op.Input("bias"));
    Activate(y, op.Text("activation_type"));
    op.Set(y.Reshaped(op.ResultShape()));
  });
}

void RunMultiDot(Call& op) {
  const std::vector<Tensor>& factors = op.Items();
  if (factors.empty()) throw Error("it has no factors");
  Array<const double> product = op.As<double>(factors[0]);
  if (product.rank() == 1) product = product.Reshaped({1, product.size()});
  for (size_t i = 1; i < factors.size(); ++i) {
    const Array<const double> factor = op.As<double>(factors[i]);
    product = MatrixProduct(op, product,
                            factor.rank() == 1 ? factor.Reshaped({factor.size(), 1}) : factor);
  }
  op.Set(product.Reshaped(op.ResultShape()));
}

// Along the last axis, and without conjugating.
void RunDot(Call& op) {
  RequireOneDtype(op);
  WithNumbers<kAllNumbers>(op.Input().dtype(), [&]<typename T>(T) {
    const Dims around = AroundAxis(op.Input().shape(), -1);
    const Array<const T> rows = op.As<T>(0).Reshaped({around[0], 1, around[1]});
    op.Set(MatrixProduct(op, rows, op.As<T>(1).Reshaped(rows.shape()), {.b = true})
               .Reshaped(op.ResultShape()));
  });
}

// For each row and each matrix of weights, `x` times the matrix times `y`.
void RunBilinear(Call& op) {
  const Array<const double> y = op.As<double>("y");
  const Array<const double> left = MatrixProduct(op, op.As<double>("x"), op.As<double>("weight"));
  const Array<double> out = op.New<double>(op.ResultShape());
  ForEachPosition(left.shape(),
                  [&](const Dims& at) { out(at[1], at[0]) += left.at(at) * y(at[1], at[2]); });
  if (op.Has("bias")) Add(op, out, op.Input("bias"));
  op.Set(out);
}

// The product of every two elements, with the axes of both interleaved.
void RunKron(Call& op) {
  RequireOneDtype(op);
  const Dims shape = op.ResultShape();
  const size_t rank = shape.size();
  Dims both;
  for (const int operand : {0, 1}) {
    const Dims& own = op.Input(operand).shape();
    both.insert(both.end(), rank - own.size(), 1);
    both.insert(both.end(), own.begin(), own.end());
  }
  Dims order;
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
    order.insert(order.end(), {axis, axis + std::ssize(shape)});
  WithNumbers<kAllNumbers>(op.Input().dtype(), [&]<typename T>(T) {
    const Array<T> pairs = MatrixProduct(op, op.As<T>(0).Reshaped({op.Input(0).size(), 1}),
                                         op.As<T>(1).Reshaped({1, op.Input(1).size()}));
    op.Set(op.Cast(op.Transposed(pairs.tensor().Reshaped(both), order), op.ResultDtype())
               .Reshaped(shape));
  });
}

constexpr TypeFunction kTypeRules[] = {
    {"flat_matmul", FlatMatmul}, {"kron", Kron}, {"matmul", Matmul}, {"multi_dot", MultiDot}};

constexpr Kernel kKernels[] = {
    {"addmm baddbmm fused_gemm_epilogue legacy_matmul linear_v2", RunAffine},
    {"bilinear", RunBilinear},
    {"bmm matmul mv", RunMatmul},
    {"dot", RunDot},
    {"fc gemm_epilogue matmul_with_flatten", RunFlatMatmul},
    {"kron", RunKron},
    {"multi_dot", RunMultiDot},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::products
