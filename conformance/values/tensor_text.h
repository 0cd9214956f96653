// Tensors as numbers that a person can read. docs/cases.md defines the form.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/semantics/tensor.h>

namespace pir::conformance {

/// A line such as `f32[2,3]`, then a line for each row. It loses nothing but the payloads of NaNs.
std::string PrintTensor(const Tensor& tensor);
/// The inverse. Errors count lines from `first_line`.
Tensor ParseTensor(std::string_view text, uint32_t first_line = 1);

/// "f32[2,3]".
std::string PrintTensorType(const Tensor& tensor);
/// Each element as `PrintTensor` spells it.
std::vector<std::string> PrintElements(const Tensor& tensor);
std::vector<std::complex<double>> ComplexElements(const Tensor& tensor);

/// Reads the bytes of a .npy file. Paddle computes nothing in uint16, so that stands for bfloat16.
Tensor DecodeTensor(std::string_view npy);

}  // namespace pir::conformance
