#include "semantics/kernels/offsets.h"

#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::semantics {
namespace {

int64_t RowCount(const Tensor& x) {
  if (x.shape().empty()) throw Error("a tensor of rank 0 has no rows");
  return x.shape()[0];
}

template <typename T>
Tensor Shaped(const Memory& memory, DataType dtype, const std::vector<T>& elements,
              std::optional<int64_t> width) {
  const int64_t count = std::ssize(elements);
  const Array<T> all = memory.Unfilled<T>({count});
  std::ranges::copy(elements, all.begin());
  const Tensor flat = memory.Cast(all.tensor(), dtype);
  return width ? flat.Reshaped({count / std::max<int64_t>(*width, 1), *width}) : flat;
}

}  // namespace

Sequences Between(const std::vector<uint64_t>& offsets, int64_t total) {
  if (offsets.empty() || offsets[0] != 0 || offsets.back() != static_cast<uint64_t>(total) ||
      !std::ranges::is_sorted(offsets)) {
    throw Error(fmt::format("the offsets {} do not ascend from 0 to {}",
                            Str(Dims(offsets.begin(), offsets.end())), total));
  }
  Sequences sequences;
  for (size_t i = 1; i < offsets.size(); ++i)
    sequences.push_back({static_cast<int64_t>(offsets[i - 1]), static_cast<int64_t>(offsets[i])});
  return sequences;
}

Sequences SequencesOf(const Tensor& x) {
  if (x.lod().empty())
    throw Error("its operand has no sequence offsets; the feed NAME@lod gives an input some");
  return Between(x.lod().back(), RowCount(x));
}

Sequences SequencesOrWhole(const Tensor& x) {
  return x.lod().empty() ? Sequences{{0, RowCount(x)}} : SequencesOf(x);
}

Sequences SequencesOfLengths(const Array<const int64_t>& lengths, const Tensor& x) {
  return Between(OffsetsOf({lengths.begin(), lengths.end()}), RowCount(x));
}

Sequences RowsByImage(const Call& op, const Tensor& boxes, Field counts) {
  return op.Has(counts) ? SequencesOfLengths(op.As<int64_t>(counts), boxes)
                        : SequencesOrWhole(boxes);
}

std::vector<uint64_t> OffsetsOf(const Dims& lengths) {
  std::vector<uint64_t> offsets = {0};
  for (const int64_t length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

Tensor WithLod(Tensor x, Lod lod) {
  x.set_lod(std::move(lod));
  return x;
}

Tensor Collected(const Memory& memory, DataType dtype, const std::vector<double>& elements,
                 std::optional<int64_t> width) {
  return Shaped(memory, dtype, elements, width);
}
Tensor Collected(const Memory& memory, DataType dtype, const Dims& elements,
                 std::optional<int64_t> width) {
  return Shaped(memory, dtype, elements, width);
}

}  // namespace pir::semantics
