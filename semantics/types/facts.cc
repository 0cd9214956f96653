#include "semantics/types/facts.h"

namespace pir::semantics {

std::optional<std::span<const double>> Facts::elements(Value value) const {
  if (!value || entries_[value.id()].count == kNone) return std::nullopt;
  const Entry& entry = entries_[value.id()];
  return std::span(pool_).subspan(entry.first, entry.count);
}

void Facts::set_elements(Value value, const std::optional<Elements>& elements) {
  Entry& entry = entries_[value.id()];
  entry.count = kNone;
  if (!elements || elements->size() > kMaxLength || pool_.size() >= kNone) return;
  entry.first = static_cast<uint32_t>(pool_.size());
  entry.count = static_cast<uint32_t>(elements->size());
  pool_.insert(pool_.end(), elements->begin(), elements->end());
}

bool Facts::MayRead(uint32_t id, size_t length) {
  constexpr size_t kMaxReads = 64;
  return length <= kMaxLength || ++reads_[id] <= kMaxReads;
}

}  // namespace pir::semantics
