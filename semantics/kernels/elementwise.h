// The loops of ops that work element by element. `Map` and `Zip` compile their function into a loop
// that vectorises. The others call it for each element, and so cost nothing to compile.
#pragma once

#include <cstdint>
#include <string_view>

#include "semantics/run/call.h"

namespace pir::semantics {

/// The dtype in which the first two operands meet. Exports convert unlike ones beforehand. Where
/// they do not, Paddle 2 refuses, and Paddle 3 takes the second's dtype unless either is complex.
DataType OperandDtype(const Call& op);
/// What a function of real numbers makes of `dtype`: float32 of integers, and else the same.
DataType FloatDtype(DataType dtype);

/// Elements that follow each other, few enough to stay in the cache, and the place for their
/// results.
template <typename T>
struct Stretch {
  const T* x;
  T* out;
  int64_t size;
};

/// Sets the result, of `dtype`, from the first operand. `T` is a type that `WithNumbers` gives.
template <typename T>
void MapStretches(Call& op, DataType dtype, absl::FunctionRef<void(Stretch<T>)> compute);

template <typename T, typename Function>
void Map(Call& op, DataType dtype, const Function& function) {
  MapStretches<T>(op, dtype, [&](Stretch<T> part) {
    // The compiler can keep what a local copy captures in registers.
    const Function local = function;
    for (int64_t i = 0; i < part.size; ++i) part.out[i] = local(part.x[i]);
  });
}

/// `function` takes a float or a double.
template <typename Function>
void MapFloats(Call& op, const Function& function) {
  const DataType dtype = FloatDtype(op.Input().dtype());
  WithNumbers<kFloats>(dtype, [&]<typename T>(T /*sample*/) { Map<T>(op, dtype, function); });
}

/// Refuses complex numbers.
void MapReals(Call& op, absl::FunctionRef<double(double)> function);
void MapComplexes(Call& op, absl::FunctionRef<Complex(Complex)> function);

/// `function` takes a double or a Complex.
template <typename Function>
void MapNumbers(Call& op, const Function& function) {
  IsComplex(op.Input().dtype()) ? MapComplexes(op, function) : MapReals(op, function);
}

/// Broadcasts `x` and `y`, and calls `function` for each pair.
template <typename Out, typename T, typename Function>
Array<Out> Zip(const Memory& memory, const Array<const T>& x, const Array<const T>& y,
               const Function& function) {
  const Dims shape = BroadcastShape(x.shape(), y.shape());
  const Array<Out> out = memory.Unfilled<Out>(shape);
  ForEachRun(shape, BroadcastStrides(x.shape(), shape), BroadcastStrides(y.shape(), shape),
             [&](const Run& run) {
               const T* const a = x.begin() + run.offsets[0];
               const T* const b = y.begin() + run.offsets[1];
               Out* const to = out.begin() + run.first;
               const int64_t count = run.count;
               // A step is 1, or else 0 for one of the two.
               if (run.steps[0] == 0) {
                 const T first = *a;
                 for (int64_t i = 0; i < count; ++i) to[i] = function(first, b[i]);
               } else if (run.steps[1] == 0) {
                 const T second = *b;
                 for (int64_t i = 0; i < count; ++i) to[i] = function(a[i], second);
               } else {
                 for (int64_t i = 0; i < count; ++i) to[i] = function(a[i], b[i]);
               }
             });
  return out;
}

/// Sets the result, of `dtype`, from the first two operands.
template <typename T, typename Out = T, typename Function>
void Zip(Call& op, DataType dtype, const Function& function) {
  op.Set(op.Cast(Zip<Out>(op, op.As<T>(0), op.As<T>(1), function).tensor(), dtype));
}

/// These give the dtype in which the operands meet, and refuse another kind of number.
void ZipIntegers(Call& op, absl::FunctionRef<int64_t(int64_t, int64_t)> function);
void ZipReals(Call& op, absl::FunctionRef<double(double, double)> function);
void ZipComplexes(Call& op, absl::FunctionRef<Complex(Complex, Complex)> function);

/// The elements of an operand, which must not be complex.
Array<const double> RealsOf(const Call& op, Field field = 0);

/// The one number of a setting, as an op on the first operand takes it: for integers, truncated.
template <typename T>
T NumberOf(const Call& op, std::string_view name) {
  const DataType dtype = op.Input().dtype();
  const Tensor number = op.Setting(name).Reshaped({});
  return op.As<T>(IsFloat(dtype) || IsComplex(dtype) ? number : op.Cast(number, dtype))[0];
}

}  // namespace pir::semantics
