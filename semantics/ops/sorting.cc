// Ops that put elements in order, or find some by their place in it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/reducing.h"

namespace pir::semantics::sorting {
namespace {

void InferArgReduce(Query& op) {
  op.result().dtype = DataType::kInt64;
  InferReduced(op);
  // The axis that a single number is said to have can be kept too.
  if (op.Shape(0).empty() && op.Flag("keepdims") && !op.Flag("flatten")) op.Set({1});
}

void InferTopK(Query& op) {
  Sizes shape = op.Shape(0);
  if (!shape.empty()) {
    Size& size = shape[Axis(op.Int("axis"), shape.size())];
    const Size k = op.Int("k");
    RequireAtLeast("k", {k}, 0);
    if (k > size) Fail("V326", fmt::format("k is {}, but the axis has {}", Str(k), Str(size)));
    size = k;
  }
  op.Set(0, shape);
  op.Set(1, shape);
}

// The mean of the two middle elements comes with the places of both.
void InferMedian(Query& op) {
  InferReduced(op);
  if (op.Text("mode") != "min") op.result(1).shape->push_back(2);
}

void InferSearch(Query& op) {
  op.result().dtype = op.Flag("out_int32") ? DataType::kInt32 : DataType::kInt64;
  op.Set(op.Shape(1));
}

constexpr int64_t kKeyOfNan = std::numeric_limits<int64_t>::max();

// Integers that are in the same order as the elements, so that one sort serves all dtypes. NaN is
// the largest.
Array<const int64_t> KeysOf(const Memory& memory, const Tensor& x) {
  if (IsComplex(x.dtype())) ThrowWrongDtype(x.dtype());
  if (!IsFloat(x.dtype())) return memory.As<int64_t>(x);
  const Array<int64_t> keys = memory.Unfilled<int64_t>(x.shape());
  std::ranges::transform(memory.As<double>(x), keys.begin(), [](double number) {
    const auto size = std::bit_cast<int64_t>(std::abs(number));
    return std::isnan(number) ? kKeyOfNan : number < 0 ? -size : size;
  });
  return keys;
}

// An element's key and its place along the axis.
using Entry = std::pair<int64_t, int64_t>;
using Choice = absl::FunctionRef<void(std::span<Entry>)>;

bool IsNan(const Call& op, const Entry& entry) {
  return entry.first == kKeyOfNan && IsFloat(op.Input().dtype());
}

// `x` has three axes. For each line along the middle one, `choose` moves `count` entries to the
// front.
Array<int64_t> ChoosePlaces(const Memory& memory, const Tensor& x, int64_t count, Choice choose) {
  const Array<const int64_t> keys = KeysOf(memory, x);
  const Array<int64_t> places = memory.Unfilled<int64_t>({keys.dim(0), count, keys.dim(2)});
  if (places.size() == 0) return places;
  if (count > keys.dim(1))
    throw Error(
        fmt::format("it needs {} elements along the axis, which has {}", count, keys.dim(1)));
  const Array<Entry> line = memory.Unfilled<Entry>({keys.dim(1)});
  for (int64_t outer = 0; outer < keys.dim(0); ++outer) {
    for (int64_t inner = 0; inner < keys.dim(2); ++inner) {
      for (int64_t i = 0; i < line.size(); ++i) line[i] = {keys(outer, i, inner), i};
      choose({line.begin(), line.end()});
      for (int64_t i = 0; i < count; ++i) places(outer, i, inner) = line[i].second;
    }
  }
  return places;
}

// Sets the two results: the elements that `choose` picks along the axis, and their places.
void SetChosen(Call& op, int64_t count, Choice choose) {
  const Dims shape = op.ResultShape();
  const Tensor x =
      op.Flag("flatten")
          ? op.Input().Reshaped({1, op.Input().size(), 1})
          : op.Input().Reshaped(AroundAxis(op.Input().shape(), op.Int(op.OneOf(kNamesOfAxes))));
  const Array<int64_t> places = ChoosePlaces(op, x, count, choose);
  const size_t width = ByteSize(x.dtype());
  const std::shared_ptr<std::byte> chosen = op.Allocate(places.size() * width);
  for (int64_t i = 0, inner = places.dim(2); i < places.size(); ++i) {
    const int64_t from =
        ((((i / (count * inner)) * x.shape()[1]) + places[i]) * inner) + (i % inner);
    std::memcpy(chosen.get() + (i * width), x.bytes().data() + (from * width), width);
  }
  RequireSameCount(places.shape(), shape);
  op.Set(Tensor(x.dtype(), shape, chosen));
  op.Set(1, places.Reshaped(shape));
}

// The size of the first result along the axis.
int64_t ResultLength(const Call& op) { return AroundAxis(op.ResultShape(), op.Int("axis"))[1]; }

void ReverseOrder(std::span<Entry> line) {
  for (Entry& entry : line) entry.first = ~entry.first;
}

// The order of equal elements is open where this compares. Real data has ties, so the standard
// algorithms are chosen such that they break them as Paddle's builds for Linux do.
bool HasLowerKey(const Entry& a, const Entry& b) { return a.first < b.first; }

// Puts the `k`th entry in its place, after all lower ones, which are in order if `sorts`.
void Select(std::span<Entry> line, int64_t k, bool sorts) {
  constexpr int64_t kSparse = 64;
  if (k < 1 || k > std::ssize(line))
    throw Error(fmt::format("k is {}, but the axis has {} elements", k, line.size()));
  if (k * kSparse < std::ssize(line))
    return std::partial_sort(line.begin(), line.begin() + k, line.end(), HasLowerKey);
  std::nth_element(line.begin(), line.begin() + k - 1, line.end(), HasLowerKey);
  if (sorts) std::sort(line.begin(), line.begin() + k - 1, HasLowerKey);
}

void ArgSort(Call& op) {
  const bool is_descending = op.Flag("descending");
  const bool is_stable = op.Flag("stable");
  SetChosen(op, ResultLength(op), [&](std::span<Entry> line) {
    if (is_descending) ReverseOrder(line);
    // Entries with equal keys compare by their places.
    is_stable ? std::sort(line.begin(), line.end())
              : std::sort(line.begin(), line.end(), HasLowerKey);
  });
}

void TopK(Call& op) {
  const int64_t k = ResultLength(op);
  const bool takes_largest = op.Flag("largest");
  const bool sorts = op.Flag("sorted");
  SetChosen(op, k, [&](std::span<Entry> line) {
    if (takes_largest) ReverseOrder(line);
    Select(line, k, sorts);
  });
}

void KthValue(Call& op) {
  SetChosen(op, 1, [k = op.Int("k")](std::span<Entry> line) {
    Select(line, k, false);
    line[0] = line[k - 1];
  });
}

// The least of the most frequent elements. No NaN equals another.
void Mode(Call& op) {
  SetChosen(op, 1, [&](std::span<Entry> line) {
    std::sort(line.begin(), line.end(), HasLowerKey);
    size_t best = 0;
    for (size_t i = 0, run = 0, longest = 0; i < line.size(); ++i) {
      run = i > 0 && line[i].first == line[i - 1].first && !IsNan(op, line[i]) ? run + 1 : 1;
      if (run > longest) best = i;
      longest = std::max(longest, run);
    }
    line[0] = line[best];
  });
}

// A NaN beats every number, and the later of two equal elements wins.
template <typename Beats>
void RunningExtreme(Call& op) {
  const auto is_nan = [&](const Entry& entry) { return IsNan(op, entry); };
  SetChosen(op, ResultLength(op), [&](std::span<Entry> line) {
    for (size_t i = 1; i < line.size(); ++i) {
      if (!is_nan(line[i]) && (is_nan(line[i - 1]) || Beats()(line[i - 1].first, line[i].first)))
        line[i] = line[i - 1];
    }
  });
}

// The first of equal elements wins, and NaN never does.
template <typename Beats>
Array<int64_t> PlacesOfExtremes(const Call& op) {
  const Dims around = op.Flag("flatten")
                          ? Dims{1, op.Input().size(), 1}
                          : AroundAxis(op.Input().shape(), op.Int(op.OneOf(kNamesOfAxes)));
  const Array<int64_t> places = op.New<int64_t>(op.ResultShape());
  if (places.size() == 0) return places;
  if (around[1] == 0) throw Error("it reduces an axis without elements");
  RequireSameCount(places.shape(), {around[0], around[2]});
  WithNumbers<kReals>(op.Input().dtype(), [&]<typename T>(T /*sample*/) {
    const Array<const T> x = op.As<T>(0);
    const int64_t width = around[2];
    const Array<T> extremes = op.Unfilled<T>({width});
    T* const best = extremes.begin();
    const T* row = x.begin();
    for (int64_t* place = places.begin(); place != places.end(); place += width) {
      std::copy_n(row, width, best);
      for (int64_t i = 0; i < around[1]; ++i, row += width) {
        for (int64_t j = 0; j < width; ++j) {
          if (!Beats()(row[j], best[j]) && (!std::isnan(best[j]) || std::isnan(row[j]))) continue;
          best[j] = row[j];
          place[j] = i;
        }
      }
    }
  });
  return places;
}

// As with max and argmax, a NaN is the extreme, but the place is that of the extreme number.
template <typename Beats>
void ExtremeWithPlace(Call& op) {
  SetChosen(op, 1, [&](std::span<Entry> line) {
    const auto nan =
        std::ranges::find_if(line, [&](const Entry& entry) { return IsNan(op, entry); });
    line[0] = nan != line.end() ? *nan : std::ranges::min(line, Beats(), &Entry::first);
  });
  op.Set(1, PlacesOfExtremes<Beats>(op));
}

// A row without numbers has the places -1. If NaN is not skipped, the first one is the median.
template <bool kSkipsNan>
void Median(Call& op) {
  const bool takes_lower = op.Text("mode") == "min";
  const Array<const double> rows = op.As<double>(RowsToReduce(op, op.Input(), KeptShape(op)));
  const auto is_nan = [](double x) { return std::isnan(x); };
  const auto row_of = [&](int64_t row) {
    return std::span(rows.begin() + (row * rows.dim(1)), rows.dim(1));
  };
  const Array<int64_t> counts = op.Unfilled<int64_t>({rows.dim(0)});
  for (int64_t row = 0; row < rows.dim(0); ++row)
    counts[row] = rows.dim(1) - std::ranges::count_if(row_of(row), is_nan);
  // Sorting more would do, but break ties otherwise than Paddle.
  const int64_t sorted = kSkipsNan && counts.size() > 0
                             ? std::ranges::max(counts)
                             : std::min((rows.dim(1) / 2) + 1, rows.dim(1));
  const Array<const int64_t> order =
      ChoosePlaces(op, rows.tensor().Reshaped({rows.dim(0), rows.dim(1), 1}), sorted,
                   [&](std::span<Entry> line) { Select(line, sorted, true); });
  const Array<double> medians = op.New<double>(op.ResultShape(), NAN);
  const Array<int64_t> places = op.New<int64_t>({rows.dim(0), takes_lower ? 1 : 2}, -1);
  for (int64_t row = 0; row < rows.dim(0); ++row) {
    const bool gives_nan = !kSkipsNan && counts[row] < rows.dim(1);
    if (counts[row] == 0 && !gives_nan) continue;
    const int64_t lower = gives_nan
                              ? std::ranges::find_if(row_of(row), is_nan) - row_of(row).begin()
                              : order(row, (counts[row] - 1) / 2, 0);
    const int64_t upper = gives_nan || takes_lower ? lower : order(row, counts[row] / 2, 0);
    places(row, 0) = lower;
    places(row, places.dim(1) - 1) = upper;
    medians[row] = (rows(row, lower) / 2) + (rows(row, upper) / 2);
  }
  op.Set(medians);
  op.Set(1, places.Reshaped(op.ResultShape(1)));
}

// One sequence serves all values, or each row has its own. Paddle puts all that is not finite at
// the end.
void SearchSorted(Call& op) {
  const Dims& shape = op.Input(0).shape();
  if (shape.empty()) ThrowWrongRank(shape, 1);
  const DataType dtype = std::max(op.Input(0).dtype(), op.Input(1).dtype());
  const Array<const int64_t> sequences = KeysOf(op, op.Cast(op.Input(0), dtype));
  const Array<const int64_t> keys = KeysOf(op, op.Cast(op.Input(1), dtype));
  const Array<const double> values = op.As<double>(1);
  if (shape.size() > 1 && (keys.rank() != sequences.rank() ||
                           !std::equal(shape.begin(), shape.end() - 1, keys.shape().begin())))
    throw Error(
        fmt::format("the values {} do not suit the sequences {}", Str(keys.shape()), Str(shape)));
  const bool is_right = op.Flag("right");
  const Array<int64_t> places = op.Unfilled<int64_t>(keys.shape());
  for (int64_t i = 0; i < keys.size(); ++i) {
    const std::span sequence(
        sequences.begin() + (shape.size() > 1 ? i / keys.dim(-1) * shape.back() : 0), shape.back());
    const auto is_before = [&](int64_t key) {
      return !std::isfinite(values[i]) || key < keys[i] || (is_right && key == keys[i]);
    };
    places[i] = std::ranges::partition_point(sequence, is_before) - sequence.begin();
  }
  op.Set(places);
}

constexpr TypeFunction kTypeRules[] = {
    {"arg_reduce", InferArgReduce},
    {"topk", InferTopK},
    {"median", InferMedian},
    {"search", InferSearch},
};

constexpr Kernel kKernels[] = {
    {"argsort", ArgSort},
    {"topk", TopK},
    {"kthvalue", KthValue},
    {"mode", Mode},
    {"cummax", RunningExtreme<std::greater<>>},
    {"cummin", RunningExtreme<std::less<>>},
    {"max_with_index", ExtremeWithPlace<std::greater<>>},
    {"min_with_index", ExtremeWithPlace<std::less<>>},
    {"argmax", [](Call& op) { op.Set(PlacesOfExtremes<std::greater<>>(op)); }},
    {"argmin", [](Call& op) { op.Set(PlacesOfExtremes<std::less<>>(op)); }},
    {"median", Median<false>},
    {"nanmedian", Median<true>},
    {"searchsorted", SearchSorted},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::sorting
