// Hash maps keyed by text.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

namespace pir {

/// Where Abseil is built with a string_view of its own, it hands the standard one to std::hash,
/// which takes three times as long.
struct TextHash {
  size_t operator()(std::string_view text) const {
    return absl::Hash<absl::string_view>()(absl::string_view(text.data(), text.size()));
  }
};

template <typename T>
using TextMap = absl::flat_hash_map<std::string_view, T, TextHash, std::equal_to<>>;

}  // namespace pir
