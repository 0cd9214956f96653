// std::lgamma writes a global, so threads need another form where the C library declares one.
#pragma once

#include <cmath>

namespace pir::os {

inline double LogGamma(double x) {
#if defined(_WIN32) || defined(__APPLE__)
  return std::lgamma(x);  // Nothing reads the sign that it leaves.
#else
  int sign = 0;
  return lgamma_r(x, &sign);
#endif
}

}  // namespace pir::os
