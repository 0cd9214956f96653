// What is known about each value of a program: its type and, for a small constant, its elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <pirkit/ir/program.h>

namespace pir::semantics {

/// The longest shape or constant that inference follows. It bounds the work done for one op.
inline constexpr size_t kMaxLength = 64;

/// The elements of a tensor, or of a vector of one-element tensors. NaN stands for an unknown one.
using Elements = absl::InlinedVector<double, 6>;
inline constexpr double kUnknownElement = std::numeric_limits<double>::quiet_NaN();

class Facts {
 public:
  explicit Facts(const Program& program) : entries_(program.context().value_count()) {}

  /// The declared type, until `set_type` replaces it. The program itself is never changed.
  Type type(Value value) const {
    return value && entries_[value.id()].type ? entries_[value.id()].type : value.type();
  }
  void set_type(Value value, Type type) { entries_[value.id()].type = type; }

  /// Valid until the next `set_elements`.
  std::optional<std::span<const double>> elements(Value value) const;
  void set_elements(Value value, const std::optional<Elements>& elements);

  /// Whether the vector type or array so numbered may be read once more. Many ops can share a long
  /// one, so each is read only a few times, which keeps the work linear.
  bool MayRead(uint32_t id, size_t length);

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  struct Entry {
    Type type;
    uint32_t first = 0;
    uint32_t count = kNone;
  };

  std::vector<Entry> entries_;
  std::vector<double> pool_;
  absl::flat_hash_map<uint32_t, size_t> reads_;
};

}  // namespace pir::semantics
