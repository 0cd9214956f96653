// How the rows of a tensor divide into sequences, or boxes among the images of a batch.
#pragma once

#include <cstdint>
#include <vector>

#include "semantics/run/call.h"

namespace pir::semantics {

/// The rows from `first` up to `end`.
struct Rows {
  int64_t first;
  int64_t end;

  int64_t size() const { return end - first; }
};
using Sequences = std::vector<Rows>;

/// Throws `Error` unless `offsets` ascend from 0 to `total`.
Sequences Between(const std::vector<uint64_t>& offsets, int64_t total);
/// The innermost sequences of `x`. Throws `Error` if it has none.
Sequences SequencesOf(const Tensor& x);
/// Likewise, but a tensor without offsets is one sequence.
Sequences SequencesOrWhole(const Tensor& x);
/// Sequences of these lengths, which must fill the rows of `x`.
Sequences SequencesOfLengths(const Array<const int64_t>& lengths, const Tensor& x);
/// The rows of `boxes` for each image: as the operand `counts` says, or else by their offsets.
Sequences RowsByImage(const Call& op, const Tensor& boxes, Field counts);

/// The offsets of sequences of these lengths.
std::vector<uint64_t> OffsetsOf(const Dims& lengths);
Tensor WithLod(Tensor x, Lod lod);

/// `x` as a matrix with the same rows.
template <typename T>
Array<T> AsRows(const Array<T>& x) {
  const int64_t rows = x.dim(0);
  return x.Reshaped({rows, Count({x.shape().begin() + 1, x.shape().end()})});
}

/// A tensor of `dtype` with these elements, in rows of `width`, or of rank 1 without it.
Tensor Collected(const Memory& memory, DataType dtype, const std::vector<double>& elements,
                 std::optional<int64_t> width = {});
Tensor Collected(const Memory& memory, DataType dtype, const Dims& elements,
                 std::optional<int64_t> width = {});

}  // namespace pir::semantics
