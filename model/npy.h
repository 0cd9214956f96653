// NumPy's .npy format, from and to bytes.
#pragma once

#include <string>
#include <string_view>

#include <pirkit/semantics/tensor.h>

namespace pir::model {

/// Reads versions 1 to 3, in either byte order, and in C or Fortran order. Throws `Error` for
/// damaged bytes, and for objects, strings and records.
Tensor DecodeNpy(std::string_view bytes);

/// The bytes that `numpy.save` writes. A dtype that NumPy lacks goes as its `NumpyDtype`.
std::string EncodeNpy(const Tensor& tensor);

/// The dtype itself, except that bfloat16 travels as uint16 and float8 as int8, bit for bit.
DataType NumpyDtype(DataType dtype);

/// `tensor` with the `wanted` dtype if it has travelled as that one's `NumpyDtype`, and else as it
/// is.
Tensor FromNumpyDtype(const Tensor& tensor, DataType wanted);

}  // namespace pir::model
