// Sums, products and extremes: over some axes, or running along one.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/reducing.h"
#include "semantics/types/constants.h"

namespace pir::semantics::reductions {
namespace {

void InferReduce(Query& op) {
  InferReduced(op);
  if (op.arguments().empty() || !(Product(*op.result().shape) == 1)) return;
  const std::optional<Elements> elements = op.ElementsOf(0);
  if (!elements || elements->empty()) return;
  double total = elements->front();
  for (size_t i = 1; i < elements->size(); ++i)
    total = Combined(op.arguments()[0], total, (*elements)[i]);
  op.result().elements = Elements{total};
}

void Widen(DataType& dtype) {
  if (dtype == DataType::kBool || dtype == DataType::kInt32) {
    dtype = DataType::kInt64;
  } else if (IsInteger(dtype) && dtype != DataType::kInt64) {
    dtype = DataType::kUndefined;
  }
}

void InferSum(Query& op) {
  Widen(op.result().dtype);
  InferReduce(op);
}

void InferSumLike(Query& op) {
  Widen(op.result().dtype);
  op.Set(op.Shape(1));
}

// Floats are summed in double.
template <typename T>
using Total = std::conditional_t<std::is_same_v<T, float>, double, T>;

template <typename T>
Array<Total<T>> Sums(const Call& op, const Array<const T>& x, const Dims& kept) {
  return Fold(op, x, kept, Total<T>{0}, std::plus()).Reshaped(op.ResultShape());
}

// The elements are converted before they are summed.
void SumTo(Call& op, const Tensor& x, const Dims& kept) {
  const DataType dtype = op.ResultDtype();
  WithNumbers<kAllNumbers>(dtype, [&]<typename T>(T /*sample*/) {
    op.Set(Sums(op, op.As<T>(op.Cast(x, dtype)), kept));
  });
}

void SumLike(Call& op) {
  Dims kept = op.ResultShape();
  if (kept.size() > op.Input().shape().size()) ThrowWrongRank(kept, op.Input().shape().size());
  kept.insert(kept.begin(), op.Input().shape().size() - kept.size(), 1);
  SumTo(op, op.Input(), kept);
}

void NanSum(Call& op) {
  Tensor x = op.Input();
  if (IsFloat(x.dtype()) || IsComplex(x.dtype())) {
    const Array<Complex> numbers = op.Copy<Complex>(x);
    std::ranges::replace_if(
        numbers, [](Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); }, Complex());
    x = op.Cast(numbers.tensor(), x.dtype());
  }
  SumTo(op, x, KeptShape(op));
}

void Mean(Call& op) {
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    const Array<Total<T>> out = Sums(op, op.As<T>(0), KeptShape(op));
    const int64_t count = op.Input().size() / std::max<int64_t>(out.size(), 1);
    if (std::is_integral_v<T> && count == 0 && out.size() > 0)
      throw Error("no integer is the mean of nothing");
    // The mean of bools is true if any is.
    if (op.ResultDtype() != DataType::kBool) {
      for (Total<T>& sum : out) sum /= static_cast<Total<T>>(count);
    }
    op.Set(out);
  });
}

template <typename T, typename Combine>
void Reduce(Call& op, T neutral, const Combine& combine) {
  op.Set(Fold(op, op.As<T>(0), KeptShape(op), neutral, combine).Reshaped(op.ResultShape()));
}

// For kernels whose speed does not matter: float is computed in double.
template <typename Compute>
void WithWideNumbers(DataType dtype, const Compute& compute) {
  IsFloat(dtype) ? compute(double{})
                 : WithNumbers<static_cast<Numbers>(kIntegers | kComplexes)>(dtype, compute);
}

void Prod(Call& op) {
  WithWideNumbers(op.ResultDtype(),
                  [&]<typename T>(T /*sample*/) { Reduce(op, T{1}, std::multiplies()); });
}

template <typename Beats>
void Extreme(Call& op) {
  if (op.Input().size() == 0 && Count(op.ResultShape()) > 0)
    throw Error("it reduces an axis without elements");
  const bool keeps_nan = !op.Has(Quirk::kLosesNan);
  WithNumbers<kReals>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    using Limits = std::numeric_limits<T>;
    const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    const T lowest = Limits::has_infinity ? -highest : Limits::lowest();
    Reduce(op, Beats()(1, 0) ? lowest : highest, [keeps_nan](T best, T x) {
      return Beats()(best, x) || (keeps_nan && std::isnan(best)) ? best : x;
    });
  });
}

// Each element becomes the combination of those up to it. A number of rank 0 stays as it is.
template <typename T, typename Combine>
void Scan(Call& op, T neutral, const Combine& combine) {
  const Dims shape = op.ResultShape();
  if (shape.empty() || Count(shape) == 0) return op.Set(op.Input().Reshaped(shape));
  const Array<T> out =
      op.Copy<T>(op.Input()).Reshaped(AroundAxis(shape, op.Int(op.OneOf(kNamesOfAxes))));
  const bool is_exclusive = op.Flag("exclusive");
  const bool is_reversed = op.Flag("reverse");
  const int64_t length = out.dim(1);
  for (int64_t outer = 0; outer < out.dim(0); ++outer) {
    for (int64_t inner = 0; inner < out.dim(2); ++inner) {
      T total = neutral;
      for (int64_t i = 0; i < length; ++i) {
        T& element = out(outer, is_reversed ? length - 1 - i : i, inner);
        const T next = combine(total, element);
        element = is_exclusive ? total : next;
        total = next;
      }
    }
  }
  op.Set(out.Reshaped(shape));
}

void CumSum(Call& op) {
  WithWideNumbers(op.ResultDtype(), [&]<typename T>(T /*sample*/) { Scan(op, T{0}, std::plus()); });
}

void CumProd(Call& op) {
  WithWideNumbers(op.ResultDtype(),
                  [&]<typename T>(T /*sample*/) { Scan(op, T{1}, std::multiplies()); });
}

// Paddle starts from the lowest finite number.
void LogCumSumExp(Call& op) {
  const DataType dtype = op.ResultDtype();
  if (!IsFloat(dtype)) ThrowWrongDtype(dtype);
  const double lowest = dtype == DataType::kFloat64 ? std::numeric_limits<double>::lowest()
                                                    : std::numeric_limits<float>::lowest();
  Scan(op, lowest, [](double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(std::min(a, b) - std::max(a, b)));
  });
}

constexpr TypeFunction kTypeRules[] = {
    {"reduce", InferReduce},
    {"sum", InferSum},
    {"sum_like", InferSumLike},
};

constexpr Kernel kKernels[] = {
    {"sum", [](Call& op) { SumTo(op, op.Input(), KeptShape(op)); }},
    {"reduce_as", SumLike},
    {"nansum", NanSum},
    {"mean mean_all", Mean},
    {"prod", Prod},
    {"max amax", Extreme<std::greater<>>},
    {"min amin", Extreme<std::less<>>},
    {"all", [](Call& op) { Reduce(op, true, std::logical_and()); }},
    {"any", [](Call& op) { Reduce(op, false, std::logical_or()); }},
    {"cumsum", CumSum},
    {"cumprod", CumProd},
    {"logcumsumexp", LogCumSumExp},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::reductions
