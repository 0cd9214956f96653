// Damaging a legacy program while keeping it well-formed protobuf.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pir::fuzz {

/// `bytes` after a few changes to its ops, variables or blocks, which `seed` picks. Throws `Error`
/// if they are no legacy program.
std::string MutateProgram(std::string_view bytes, uint32_t seed);

/// A case with one number of its inputs changed to an edge, so that it still parses and reaches a
/// kernel. For one seed in four it gives nothing.
std::string MutateNumber(std::string_view text, unsigned seed);

}  // namespace pir::fuzz
