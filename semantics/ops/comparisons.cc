// Comparisons, logic and operations on bits.
#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"

namespace pir::semantics::comparisons {
namespace {

template <typename T>
Array<bool> Test(const Call& op, absl::FunctionRef<bool(T, T)> holds) {
  return Zip<bool>(op, op.As<T>(op.Cast(op.Input(0), OperandDtype(op))), op.As<T>(1), holds);
}

Array<bool> Equalities(const Call& op) {
  const double tolerance = op.Has(Quirk::kCoarseEquality) ? 1e-8 : 1e-15;
  const auto is_equal = [&](double x, double y) { return x == y || std::abs(x - y) < tolerance; };
  const DataType dtype = OperandDtype(op);
  if (IsFloat(dtype)) return Test<double>(op, is_equal);
  if (!IsComplex(dtype)) return Test<int64_t>(op, std::equal_to());
  return Test<Complex>(op, [&](Complex x, Complex y) {
    return is_equal(x.real(), y.real()) && is_equal(x.imag(), y.imag());
  });
}

void NotEqual(Call& op) {
  const Array<bool> out = Equalities(op);
  for (bool& element : out) element = !element;
  op.Set(out);
}

bool AllOf(const Array<bool>& truths) { return std::ranges::all_of(truths, std::identity()); }

void EqualAll(Call& op) {
  op.Set(op.New<bool>({}, op.Input(0).shape() == op.Input(1).shape() && AllOf(Equalities(op))));
}

// Complex numbers are ordered by their real parts first.
template <typename Relation>
void Compare(Call& op) {
  const DataType dtype = OperandDtype(op);
  // Masks of float32 are common enough for a loop of their own.
  if (dtype == DataType::kFloat32) return Zip<float, bool>(op, DataType::kBool, Relation());
  if (IsFloat(dtype)) return op.Set(Test<double>(op, Relation()));
  if (!IsComplex(dtype)) return op.Set(Test<int64_t>(op, Relation()));
  op.Set(Test<Complex>(op, [](Complex x, Complex y) {
    return Relation()(std::tuple(x.real(), x.imag()), std::tuple(y.real(), y.imag()));
  }));
}

bool IsNan(Complex x) { return std::isnan(x.real()) || std::isnan(x.imag()); }
bool IsInfinite(Complex x) { return std::isinf(x.real()) || std::isinf(x.imag()); }
bool IsFinite(Complex x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

// As in Paddle, an infinite `y` makes the tolerance infinite.
Array<bool> Closeness(const Call& op) {
  const double relative = op.Real("rtol");
  const double absolute = op.Real("atol");
  const bool nan_is_close = op.Flag("equal_nan");
  return Test<Complex>(op, [&](Complex x, Complex y) {
    if (IsNan(x) || IsNan(y)) return nan_is_close && IsNan(x) && IsNan(y);
    return x == y || std::abs(x - y) <= absolute + (relative * std::abs(y)) + 1e-15;
  });
}

template <bool (*kHolds)(Complex)>
void Classify(Call& op) {
  const Array<const Complex> x = op.As<Complex>(0);
  const Array<bool> out = op.Unfilled<bool>(x.shape());
  std::ranges::transform(x, out.begin(), kHolds);
  op.Set(out);
}

void LogicalNot(Call& op) {
  const Array<bool> out = op.Copy<bool>(op.Input());
  for (bool& element : out) element = !element;
  op.Set(out);
}

void BitwiseNot(Call& op) {
  const DataType dtype = op.ResultDtype();
  if (dtype == DataType::kBool) return LogicalNot(op);
  if (!IsInteger(dtype)) ThrowWrongDtype(dtype);
  Map<int64_t>(op, dtype, std::bit_not());
}

int64_t Width(const Call& op) { return 8 * static_cast<int64_t>(ByteSize(OperandDtype(op))); }

// A negative count shifts all bits out, as one past the width does.
void ShiftLeft(Call& op) {
  ZipIntegers(op, [width = Width(op)](int64_t x, int64_t count) {
    return count < 0 || count >= width ? 0 : x << count;
  });
}

void ShiftRight(Call& op) {
  const int64_t width = Width(op);
  const bool keeps_sign = op.Flag("is_arithmetic");
  ZipIntegers(op, [&](int64_t x, int64_t count) -> int64_t {
    if (count < 0 || count >= width) return keeps_sign && x < 0 ? -1 : 0;
    if (keeps_sign) return x >> count;
    return static_cast<int64_t>((static_cast<uint64_t>(x) & (~uint64_t{0} >> (64 - width))) >>
                                count);
  });
}

constexpr Kernel kKernels[] = {
    {"equal", [](Call& op) { op.Set(Equalities(op)); }},
    {"not_equal", NotEqual},
    {"equal_all", EqualAll},
    {"less_than", Compare<std::less<>>},
    {"less_equal", Compare<std::less_equal<>>},
    {"greater_than", Compare<std::greater<>>},
    {"greater_equal", Compare<std::greater_equal<>>},
    {"isclose", [](Call& op) { op.Set(Closeness(op)); }},
    {"allclose", [](Call& op) { op.Set(op.New<bool>({}, AllOf(Closeness(op)))); }},
    {"isnan", Classify<IsNan>},
    {"isinf", Classify<IsInfinite>},
    {"isfinite", Classify<IsFinite>},
    {"logical_and", [](Call& op) { op.Set(Test<bool>(op, std::logical_and())); }},
    {"logical_or", [](Call& op) { op.Set(Test<bool>(op, std::logical_or())); }},
    {"logical_xor", [](Call& op) { op.Set(Test<bool>(op, std::not_equal_to())); }},
    {"logical_not", LogicalNot},
    {"bitwise_and", [](Call& op) { ZipIntegers(op, std::bit_and()); }},
    {"bitwise_or", [](Call& op) { ZipIntegers(op, std::bit_or()); }},
    {"bitwise_xor", [](Call& op) { ZipIntegers(op, std::bit_xor()); }},
    {"bitwise_not", BitwiseNot},
    {"bitwise_left_shift", ShiftLeft},
    {"bitwise_right_shift", ShiftRight},
};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::comparisons
