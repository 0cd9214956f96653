#include "semantics/kernels/spectra.h"

#include <algorithm>
#include <cmath>

#include <pirkit/ir/diagnostic.h>
#include <Eigen/Eigenvalues>
#include <unsupported/Eigen/FFT>

namespace pir::semantics {
namespace {

using Eigen::MatrixXcd;
using RowMajor =
    Eigen::Map<Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

MatrixXcd ToEigen(const Dense& a) { return RowMajor(a.begin(), a.dim(0), a.dim(1)); }

Dense FromEigen(const Memory& memory, const MatrixXcd& matrix) {
  const Dense a = memory.Unfilled<Complex>({matrix.rows(), matrix.cols()});
  RowMajor(a.begin(), a.dim(0), a.dim(1)) = matrix;
  return a;
}

void RequireSuccess(Eigen::ComputationInfo info) {
  if (info != Eigen::Success)
    throw Error("its iteration does not converge, as for a matrix with NaN");
}

template <typename Solver>
Eigenpairs PairsOf(const Memory& memory, const Solver& solver) {
  RequireSuccess(solver.info());
  const auto* const values = solver.eigenvalues().data();
  return {{values, values + solver.eigenvalues().size()}, FromEigen(memory, solver.eigenvectors())};
}

}  // namespace

Eigenpairs GeneralEigenpairs(const Memory& memory, const Dense& a) {
  // The real algorithm gives exact conjugate pairs, next to each other.
  Eigenpairs pairs =
      IsReal(a)
          ? PairsOf(memory, Eigen::EigenSolver<Eigen::MatrixXd>(Eigen::MatrixXd(ToEigen(a).real())))
          : PairsOf(memory, Eigen::ComplexEigenSolver<MatrixXcd>(ToEigen(a)));
  // As in LAPACK, the largest element of each vector is real.
  for (int64_t column = 0; column < a.dim(1); ++column) {
    Complex largest = 0;
    for (int64_t row = 0; row < a.dim(0); ++row) {
      if (std::abs(pairs.vectors(row, column)) > std::abs(largest))
        largest = pairs.vectors(row, column);
    }
    for (int64_t row = 0; row < a.dim(0) && largest.imag() != 0; ++row)
      pairs.vectors(row, column) *= std::abs(largest) / largest;
  }
  return pairs;
}

void Fourier(const Array<Complex>& x, int64_t axis, bool is_forward) {
  const Array<Complex> lines = x.Reshaped(AroundAxis(x.shape(), axis));
  const int64_t length = lines.dim(1);
  if (length == 1 || x.size() == 0) return;
  // Which parts of the result are then NaN depends on the order of the sums.
  if (!std::ranges::all_of(
          x, [](Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }))
    throw Error("its results are undefined for a NaN or an infinity");
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::Unscaled);
  std::vector<Complex> line(length);
  std::vector<Complex> transformed(length);
  ForEachPosition({lines.dim(0), lines.dim(2)}, [&](const Dims& at) {
    for (int64_t i = 0; i < length; ++i) line[i] = lines(at[0], i, at[1]);
    is_forward ? fft.fwd(transformed.data(), line.data(), length)
               : fft.inv(transformed.data(), line.data(), length);
    for (int64_t i = 0; i < length; ++i) lines(at[0], i, at[1]) = transformed[i];
  });
}

}  // namespace pir::semantics
