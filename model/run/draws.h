// Seeded numbers that are the same on every platform, which the standard distributions are not.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <random>
#include <string_view>
#include <vector>

namespace pir::model {

/// Those of one tensor. They do not depend on which other tensors there are.
class Draws {
 public:
  Draws(uint64_t seed, std::string_view name) : engine_(EngineFor(seed, name)) {}

  float Between(float least, float most) {
    return least + ((most - least) * static_cast<float>(engine_() >> 40) * 0x1p-24F);
  }
  int64_t Below(int64_t bound) {
    return static_cast<int64_t>(engine_() % static_cast<uint64_t>(bound));
  }
  /// Nearly normal, with mean 0 and variance 1: the sum of four even draws.
  float Bell() {
    uint32_t sum = 0;
    for (const uint16_t part : std::bit_cast<std::array<uint16_t, 4>>(engine_())) sum += part;
    return ((static_cast<float>(sum) * 0x1p-16F) - 2) * std::numbers::sqrt3_v<float>;
  }

 private:
  static std::mt19937_64 EngineFor(uint64_t seed, std::string_view name) {
    std::vector<uint32_t> words = {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)};
    for (const char letter : name) words.push_back(static_cast<uint8_t>(letter));
    std::seed_seq sequence(words.begin(), words.end());
    return std::mt19937_64(sequence);
  }

  std::mt19937_64 engine_;
};

}  // namespace pir::model
