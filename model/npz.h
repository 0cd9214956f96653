// NumPy's .npz format, from and to bytes: a zip archive of .npy files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/model/run.h>

namespace pir::model {

inline constexpr std::string_view kNpySuffix = ".npy";

/// The name that NumPy gives to the array in this entry of an archive.
std::string_view NameOfArray(std::string_view entry);
/// `error`, as one of the array with that name.
Error InArray(const Error& error, std::string_view name);

/// As `ReadNpz` and `WriteNpz`.
std::vector<NamedTensor> DecodeNpz(std::string_view bytes, uint64_t max_bytes);
std::string EncodeNpz(std::span<const NamedTensor> arrays);

}  // namespace pir::model
