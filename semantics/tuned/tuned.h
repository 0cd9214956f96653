// The few loops on float32 in which networks spend their time. loops.cc is compiled once for any
// processor, and on x86-64 once more for those with AVX2 and FMA.
//
// The linker keeps one copy of an inline function, and might keep the one with AVX2. So this header
// has none, and loops.cc uses only Eigen's, in a namespace of their own. A test checks that.
#pragma once

#include <cstdint>

namespace pir::semantics::tuned {

/// A matrix, as in kernels/matrix.h.
struct Factor {
  const float* first;
  int64_t step;
  bool is_transposed;
};

/// None is 0.
struct ProductSizes {
  int64_t rows;
  int64_t inner;
  int64_t columns;
};

/// The terms of a weighted sum: where the elements of each start, and their weight.
struct Terms {
  const int64_t* offsets;
  const float* weights;
  int64_t count;
};

/// Stands for `(x - mean) * factor + bias`.
struct Affine {
  float mean;
  float factor;
  float bias;
};

struct Loops {
  void (*multiply)(Factor a, Factor b, ProductSizes sizes, float* out, int64_t out_step);
  /// Sets each `out[i]` to the sum of `weights[t] * x[offsets[t] + i]`.
  void (*weighted_sum)(const float* x, Terms terms, float* out, int64_t size);
  void (*affine)(const float* x, Affine affine, float* out, int64_t size);
  /// Replaces each element.
  void (*exp)(float* elements, int64_t size);
};

extern const Loops kPortable;
extern const Loops kAvx2;

/// The best that this processor can run.
const Loops& Fastest();

}  // namespace pir::semantics::tuned
