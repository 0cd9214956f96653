// NumPy's .npz format, from and to bytes: a zip archive of .npy files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/model/run.h>

namespace pir::model {

/// As `ReadNpz` and `WriteNpz`.
std::vector<NamedTensor> DecodeNpz(std::string_view bytes, uint64_t max_bytes);
std::string EncodeNpz(std::span<const NamedTensor> arrays);

}  // namespace pir::model
