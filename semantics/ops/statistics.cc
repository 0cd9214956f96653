// Lengths of vectors, spreads, counts and sums of segments.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/reducing.h"

namespace pir::semantics::statistics {
namespace {

void InferHistogram(Query& op) {
  op.result().dtype =
      op.Has("weight") || op.Flag("density") ? DataType::kFloat32 : DataType::kInt64;
  RequireAtLeast("bins", {op.Int("bins")}, 1);
  op.Set({op.Int("bins")});
  // The counts of nothing are declared as usual, but have the dtype of the input.
  if (!op.Has(Quirk::kRefusesEmpty) && Product(op.Shape(0)) == 0)
    op.result().dtype = DataType::kUndefined;
}

void InferPartialSum(Query& op) {
  const Sizes shape = *op.List(0)[0].shape;
  RequireLength("the shape of a term", shape, {2});
  op.Set({shape[0], op.Int("length") == -1 ? shape[1] - op.Int("start_index") : op.Int("length")});
}

using Sample = std::span<const double>;
using Statistic = absl::FunctionRef<double(Sample)>;

// A tensor of the shape `kept`, with the statistic of the elements of `x` that each stands for.
Array<double> Summarised(const Call& op, const Tensor& x, const Dims& kept, Statistic statistic) {
  if (IsComplex(x.dtype())) ThrowWrongDtype(x.dtype());
  const Array<const double> rows = op.As<double>(RowsToReduce(op, x, kept));
  const Array<double> out = op.Unfilled<double>(kept);
  for (int64_t i = 0; i < out.size(); ++i)
    out[i] = statistic(Sample(rows.begin() + (i * rows.dim(1)), rows.dim(1)));
  return out;
}

void Reduce(Call& op, Statistic statistic) {
  op.Set(Summarised(op, op.Input(), KeptShape(op), statistic).Reshaped(op.ResultShape()));
}

double SumOf(Sample numbers, absl::FunctionRef<double(double)> term) {
  double sum = 0;
  for (const double x : numbers) sum += term(x);
  return sum;
}

double SumOfSquares(Sample numbers) {
  return std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0);
}

// The order 0 counts what is not zero, and the infinite ones give the largest or the least size.
double Norm(Sample numbers, double order) {
  if (numbers.empty()) return 0;
  if (order == 0) return SumOf(numbers, [](double x) { return x != 0 ? 1 : 0; });
  if (order == 1) return SumOf(numbers, [](double x) { return std::abs(x); });
  if (order == 2) return std::sqrt(SumOfSquares(numbers));
  if (!std::isinf(order))
    return std::pow(SumOf(numbers, [&](double x) { return std::pow(std::abs(x), order); }),
                    1 / order);
  double extreme = std::abs(numbers[0]);
  for (const double x : numbers) {
    // As in Paddle, a NaN wipes out what came before it, and the next number replaces it.
    if (!(order > 0 ? extreme > std::abs(x) : extreme < std::abs(x))) extreme = std::abs(x);
  }
  return extreme;
}

void PNorm(Call& op) {
  Reduce(op, [order = op.Real("porder")](Sample numbers) { return Norm(numbers, order); });
}

// Paddle squares complex numbers themselves, not their sizes.
void FrobeniusNorm(Call& op) {
  if (!IsComplex(op.ResultDtype()))
    return Reduce(op, [](Sample numbers) { return Norm(numbers, 2); });
  const Array<const Complex> rows = op.As<Complex>(RowsToReduce(op, op.Input(), KeptShape(op)));
  const Array<Complex> out = op.New<Complex>(op.ResultShape());
  for (int64_t i = 0; i < rows.size(); ++i) out[i / rows.dim(1)] += rows[i] * rows[i];
  for (Complex& sum : out) sum = std::sqrt(sum);
  op.Set(out);
}

void Dist(Call& op) {
  const Array<const double> gaps = Zip<double>(op, RealsOf(op, 0), RealsOf(op, 1), std::minus());
  op.Set(op.New<double>({}, Norm(gaps, op.Real("p"))));
}

void Normalize(Call& op) {
  const double epsilon = op.Real("epsilon");
  const Array<const double> lengths =
      Summarised(op, op.Input(), KeptShape(op),
                 [&](Sample numbers) { return std::sqrt(SumOfSquares(numbers) + epsilon); });
  op.Set(Zip<double>(op, RealsOf(op), lengths, std::divides()));
  op.Set(1, lengths);
}

// Shrinks each part whose norm passes `max_norm`.
void LimitNorms(Call& op, const Dims& kept, double order) {
  const double most = op.Real("max_norm");
  const Array<const double> factors = Summarised(op, op.Input(), kept, [&](Sample numbers) {
    const double norm = Norm(numbers, order);
    return norm > most ? most / norm : 1;
  });
  op.Set(Zip<double>(op, RealsOf(op), factors, std::multiplies()));
}

void Renorm(Call& op) {
  const Dims& shape = op.Input().shape();
  const size_t axis = AxisAmong(op.Int("axis"), shape.size());
  Dims kept(shape.size(), 1);
  if (!shape.empty()) kept[axis] = shape[axis];
  LimitNorms(op, kept, op.Real("p"));
}

void LogSumExp(Call& op) {
  Reduce(op, [](Sample numbers) {
    const double largest = numbers.empty() ? 0 : std::ranges::max(numbers);
    return largest + std::log(SumOf(numbers, [&](double x) { return std::exp(x - largest); }));
  });
}

// `correction` alone decides, whatever `unbiased` says. Paddle gives 0 if it passes the count.
template <bool kTakesRoot>
void Spread(Call& op) {
  const double correction = op.Has("correction") ? op.Real("correction") : 0;
  Reduce(op, [&](Sample numbers) -> double {
    const auto count = static_cast<double>(numbers.size());
    if (count == 0) return NAN;
    if (count < correction) return 0;
    const double mean = SumOf(numbers, std::identity()) / count;
    const double variance =
        SumOf(numbers, [&](double x) { return (x - mean) * (x - mean); }) / (count - correction);
    return kTakesRoot ? std::sqrt(variance) : variance;
  });
}

// A weight for each element of the first operand: 1, unless the operand so named gives them.
Array<const double> WeightsOf(const Call& op, std::string_view name) {
  return op.Has(name) ? RealsOf(op, name).Reshaped(op.Input().shape())
                      : op.New<double>(op.Input().shape(), 1);
}

void Histogram(Call& op) {
  const Array<const double> x = RealsOf(op);
  const Array<const double> weights = WeightsOf(op, "weight");
  const Array<double> counts = op.New<double>(op.ResultShape());
  auto least = NumberOf<double>(op, "min");
  auto most = NumberOf<double>(op, "max");
  if (least == most && x.size() > 0) {
    least = std::ranges::min(x);
    most = std::ranges::max(x);
  }
  if (least == most) {
    least -= 1;
    most += 1;
  }
  if (!(least < most) || std::isinf(most - least))
    throw Error(fmt::format("it cannot divide the range from {} to {}", least, most));
  const auto bins = static_cast<double>(counts.size());
  // On which side of an edge a number falls depends on the precision.
  const auto rounded = [is_single = op.Input().dtype() == DataType::kFloat32](double value) {
    return is_single ? static_cast<float>(value) : value;
  };
  for (int64_t i = 0; i < x.size(); ++i) {
    // NOLINTNEXTLINE(readability-simplify-boolean-expr): it must catch NaN too.
    if (!(x[i] >= least && x[i] <= most)) continue;
    const double bin = rounded(rounded(rounded(x[i] - least) * bins) / rounded(most - least));
    counts[bin < bins ? static_cast<int64_t>(bin) : counts.size() - 1] += weights[i];
  }
  if (op.Flag("density")) {
    const double area = SumOf(counts, std::identity()) * (most - least) / bins;
    for (double& count : counts) count /= area;
  }
  op.Set(counts);
}

// One more than the largest of `indices`, of which none may be negative.
int64_t EndOf(const Array<const int64_t>& indices) {
  if (indices.size() == 0) return 0;
  const auto [least, most] = std::ranges::minmax(indices);
  if (least < 0) throw Error(fmt::format("the index {} is negative", least));
  return most + 1;
}

void Bincount(Call& op) {
  if (op.Input().size() == 0 && op.Has(Quirk::kRefusesEmpty))
    throw Error("in its release, it gives no result for an input without elements");
  const Array<const int64_t> x = op.As<int64_t>(0);
  const Array<const double> weights = WeightsOf(op, "weights");
  const Array<double> counts = op.New<double>({std::max(EndOf(x), op.Int("minlength"))});
  for (int64_t i = 0; i < x.size(); ++i) counts[x[i]] += weights[i];
  const bool is_single = op.Has("weights") && op.Input("weights").dtype() == DataType::kFloat32;
  op.Set(op.Cast(counts.tensor(), !op.Has("weights") ? DataType::kInt64
                                  : is_single        ? DataType::kFloat32
                                                     : DataType::kFloat64));
}

// A segment without rows gives zeros.
void SegmentPool(Call& op) {
  const Array<const int64_t> ids = op.As<int64_t>("segment_ids");
  if (!std::ranges::is_sorted(ids)) throw Error("segment_ids must be in ascending order");
  Dims shape = op.Input().shape();
  const int64_t width = AroundAxis(shape, 0)[2];
  const Array<const double> x = RealsOf(op).Reshaped({ids.size(), width});
  shape[0] = EndOf(ids);
  const Array<double> out = op.New<double>({shape[0], width});
  const std::string_view kind = op.Text("pooltype");
  for (int64_t first = 0, end = 0; first < ids.size(); first = end) {
    end = std::ranges::upper_bound(ids, ids[first]) - ids.begin();
    for (int64_t column = 0; column < width; ++column) {
      double total = x(first, column);
      for (int64_t row = first + 1; row < end; ++row) {
        const double next = x(row, column);
        total = kind == "MAX"   ? std::max(total, next)
                : kind == "MIN" ? std::min(total, next)
                                : total + next;
      }
      out(ids[first], column) = kind == "MEAN" ? total / static_cast<double>(end - first) : total;
    }
  }
  op.Set(out.Reshaped(shape));
}

void PartialSum(Call& op) {
  const Array<double> out = op.New<double>(op.ResultShape());
  const int64_t start = op.Int("start_index");
  for (const Tensor& item : op.Items()) {
    const Array<const double> term = op.As<double>(item);
    ForEachPosition(out.shape(), [&](const Dims& at) { out.at(at) += term(at[0], start + at[1]); });
  }
  op.Set(out);
}

// A row is right if its label is among its indices.
void Accuracy(Call& op) {
  const Array<const int64_t> guesses = op.As<int64_t>("indices");
  const Array<const int64_t> labels = op.As<int64_t>("label").Reshaped({guesses.dim(0)});
  int64_t right = 0;
  for (int64_t row = 0; row < labels.size(); ++row) {
    bool is_right = false;
    for (int64_t i = 0; i < guesses.dim(1); ++i) is_right |= guesses(row, i) == labels[row];
    right += is_right ? 1 : 0;
  }
  op.Set(op.New<double>(
      {}, static_cast<double>(right) / static_cast<double>(std::max<int64_t>(labels.size(), 1))));
  op.Set(1, op.Cast(op.New<int64_t>({}, right).tensor(), DataType::kInt32));
  op.Set(2, op.Cast(op.New<int64_t>({}, labels.size()).tensor(), DataType::kInt32));
}

constexpr TypeFunction kTypeRules[] = {
    {"histogram", InferHistogram},
    {"partial_sum", InferPartialSum},
};

constexpr Kernel kKernels[] = {
    {"p_norm", PNorm},
    {"frobenius_norm", FrobeniusNorm},
    {"l1_norm", [](Call& op) { Reduce(op, [](Sample numbers) { return Norm(numbers, 1); }); }},
    {"squared_l2_norm", [](Call& op) { Reduce(op, SumOfSquares); }},
    {"dist", Dist},
    {"norm", Normalize},
    {"renorm", Renorm},
    {"clip_by_norm", [](Call& op) { LimitNorms(op, KeptShape(op), 2); }},
    {"logsumexp", LogSumExp},
    {"var variance", Spread<false>},
    {"std", Spread<true>},
    {"histogram", Histogram},
    {"bincount", Bincount},
    {"segment_pool", SegmentPool},
    {"partial_sum", PartialSum},
    {"accuracy", Accuracy},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::statistics
