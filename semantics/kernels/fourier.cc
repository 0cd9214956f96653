#include "semantics/kernels/fourier.h"

#include <vector>

#include <unsupported/Eigen/FFT>

#include "semantics/kernels/factors.h"

namespace pir::semantics {

void Fourier(const Array<Complex>& x, int64_t axis, bool is_forward) {
  const Array<Complex> lines = x.Reshaped(AroundAxis(x.shape(), axis));
  const int64_t length = lines.dim(1);
  if (length == 1 || x.size() == 0) return;
  // Which parts of the result are then NaN depends on the order of the sums.
  RequireFinite(x);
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
