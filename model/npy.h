// NumPy's .npy format, from and to bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/semantics/tensor.h>

namespace pir::model {

/// What precedes the elements.
struct NpyHeader {
  DataType dtype = DataType::kUndefined;
  bool is_big_endian = false;
  bool is_fortran = false;
  std::vector<int64_t> shape;
  /// Its own bytes.
  size_t size = 0;
};

/// From the first bytes of an array that has `size` bytes in all. Throws as `DecodeNpy` does.
NpyHeader ReadNpyHeader(std::string_view start, uint64_t size);

/// Turns the bytes of some whole elements of the array, if it is big-endian.
void MakeLittleEndian(const NpyHeader& header, std::span<std::byte> elements);

/// Reads versions 1 to 3, in either byte order, and in C or Fortran order. Throws `Error` for
/// damaged bytes, and for objects, strings and records.
Tensor DecodeNpy(std::string_view bytes);

/// The bytes that `numpy.save` writes. A dtype that NumPy lacks goes as its `NumpyDtype`.
std::string EncodeNpy(const Tensor& tensor);
/// Those of them that precede the elements.
std::string EncodeNpyHeader(DataType dtype, std::span<const int64_t> shape);

/// The dtype itself, except that bfloat16 travels as uint16 and float8 as int8, bit for bit.
DataType NumpyDtype(DataType dtype);

/// `tensor` with the `wanted` dtype if it has travelled as that one's `NumpyDtype`, and else as it
/// is.
Tensor FromNumpyDtype(const Tensor& tensor, DataType wanted);

}  // namespace pir::model
