// GCC mistakes the spare lanes of Eigen's vectors for uninitialised values.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <cstring>

#include <Eigen/Core>

#include "semantics/tuned/tuned.h"

namespace pir::semantics::tuned {
namespace {

using Eigen::ColMajor;
using Eigen::Dynamic;
using Eigen::Map;
using Eigen::RowMajor;
using Step = Eigen::OuterStride<>;

template <int kOrder>
using Matrix = Eigen::Matrix<float, Dynamic, Dynamic, kOrder>;

template <int kLeft, int kRight>
void MultiplyAs(Factor a, Factor b, ProductSizes sizes, float* out, int64_t out_step) {
  const Map<const Matrix<kLeft>, 0, Step> left(a.first, sizes.rows, sizes.inner, Step(a.step));
  const Map<const Matrix<kRight>, 0, Step> right(b.first, sizes.inner, sizes.columns, Step(b.step));
  Map<Matrix<RowMajor>, 0, Step>(out, sizes.rows, sizes.columns, Step(out_step)).noalias() +=
      left * right;
}

void Multiply(Factor a, Factor b, ProductSizes sizes, float* out, int64_t out_step) {
  const auto multiply =
      a.is_transposed
          ? (b.is_transposed ? MultiplyAs<ColMajor, ColMajor> : MultiplyAs<ColMajor, RowMajor>)
          : (b.is_transposed ? MultiplyAs<RowMajor, ColMajor> : MultiplyAs<RowMajor, RowMajor>);
  // Eigen would clear the result one element at a time.
  for (int64_t i = 0; i < sizes.rows; ++i)
    std::memset(out + (i * out_step), 0, sizes.columns * sizeof(float));
  // Eigen packs `b` unless there is one row, and a few rows do not repay that.
  constexpr int64_t kFewRows = 4;
  if (sizes.rows > kFewRows || a.is_transposed) return multiply(a, b, sizes, out, out_step);
  for (int64_t i = 0; i < sizes.rows; ++i)
    multiply({a.first + (i * a.step), a.step, false}, b, {1, sizes.inner, sizes.columns},
             out + (i * out_step), out_step);
}

// Does as many whole blocks as there are from `i` on, each in registers.
template <int kWidth>
void SumBlocks(const float* x, Terms terms, float* out, int64_t size, int64_t& i) {
  using Block = Eigen::Array<float, kWidth, 1>;
  for (; i + kWidth <= size; i += kWidth) {
    Block sum = Block::Zero();
    for (int64_t t = 0; t < terms.count; ++t)
      sum += terms.weights[t] * Map<const Block>(x + terms.offsets[t] + i);
    Block::Map(out + i) = sum;
  }
}

void WeightedSum(const float* x, Terms terms, float* out, int64_t size) {
  int64_t i = 0;
  SumBlocks<64>(x, terms, out, size, i);
  SumBlocks<32>(x, terms, out, size, i);
  SumBlocks<8>(x, terms, out, size, i);
  SumBlocks<1>(x, terms, out, size, i);
}

void Apply(const float* x, Affine affine, float* out, int64_t size) {
  Eigen::ArrayXf::Map(out, size) =
      ((Eigen::ArrayXf::Map(x, size) - affine.mean) * affine.factor) + affine.bias;
}

[[gnu::flatten]] void Exp(float* elements, int64_t size) {
  Map<Eigen::ArrayXf> array(elements, size);
  array = array.exp();
}

}  // namespace

const Loops PIRKIT_LOOPS = {Multiply, WeightedSum, Apply, Exp};

}  // namespace pir::semantics::tuned
