#include "semantics/kernels/elementwise.h"

#include <algorithm>

#include "semantics/kernels/parallel.h"

namespace pir::semantics {

DataType OperandDtype(const Call& op) {
  const auto [low, high] = std::minmax({op.Input(0).dtype(), op.Input(1).dtype()});
  if (!IsComplex(high)) return op.Input(1).dtype();
  return low == DataType::kFloat64 ? DataType::kComplex128 : high;
}

DataType FloatDtype(DataType dtype) {
  return IsFloat(dtype) || IsComplex(dtype) ? dtype : DataType::kFloat32;
}

template <typename T>
void MapStretches(Call& op, DataType dtype, absl::FunctionRef<void(Stretch<T>)> compute) {
  constexpr int64_t kLength = 2048;
  const Array<const T> x = op.As<T>(0);
  const Array<T> out = op.Unfilled<T>(x.shape());
  InParallel(op.machine(), (x.size() + kLength - 1) / kLength, kLength,
             [&](int64_t first, int64_t last) {
               for (int64_t i = first * kLength; i < last * kLength; i += kLength)
                 compute({x.begin() + i, out.begin() + i, std::min(kLength, x.size() - i)});
             });
  op.Set(op.Cast(out.tensor(), dtype));
}

template void MapStretches(Call&, DataType, absl::FunctionRef<void(Stretch<int64_t>)>);
template void MapStretches(Call&, DataType, absl::FunctionRef<void(Stretch<float>)>);
template void MapStretches(Call&, DataType, absl::FunctionRef<void(Stretch<double>)>);
template void MapStretches(Call&, DataType, absl::FunctionRef<void(Stretch<Complex>)>);

void MapReals(Call& op, absl::FunctionRef<double(double)> function) {
  const DataType dtype = op.Input().dtype();
  if (IsComplex(dtype)) ThrowWrongDtype(dtype);
  Map<double>(op, FloatDtype(dtype), function);
}

void MapComplexes(Call& op, absl::FunctionRef<Complex(Complex)> function) {
  Map<Complex>(op, op.ResultDtype(), function);
}

void ZipIntegers(Call& op, absl::FunctionRef<int64_t(int64_t, int64_t)> function) {
  const DataType dtype = OperandDtype(op);
  if (IsFloat(dtype) || IsComplex(dtype)) ThrowWrongDtype(dtype);
  Zip<int64_t>(op, dtype, function);
}

void ZipReals(Call& op, absl::FunctionRef<double(double, double)> function) {
  const DataType dtype = OperandDtype(op);
  if (IsComplex(dtype)) ThrowWrongDtype(dtype);
  Zip<double>(op, dtype, function);
}

void ZipComplexes(Call& op, absl::FunctionRef<Complex(Complex, Complex)> function) {
  Zip<Complex>(op, OperandDtype(op), function);
}

Array<const double> RealsOf(const Call& op, Field field) {
  if (IsComplex(op.Input(field).dtype())) ThrowWrongDtype(op.Input(field).dtype());
  return op.As<double>(field);
}

}  // namespace pir::semantics
