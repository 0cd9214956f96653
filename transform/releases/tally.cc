#include "transform/releases/tally.h"

#include <utility>

#include <fmt/format.h>

namespace pir::transform {

void Tally::Add(std::string_view rule, std::string message, Location location) {
  const auto [entry, is_new] = positions_.try_emplace(message, diagnostics_.size());
  if (is_new) {
    diagnostics_.push_back({.severity = severity_,
                            .message = std::move(message),
                            .location = location,
                            .rule = std::string(rule)});
    counts_.push_back(0);
  }
  ++counts_[entry->second];
}

std::vector<Diagnostic> Tally::Finish() && {
  for (size_t i = 0; i < diagnostics_.size(); ++i) {
    if (counts_[i] > 1) diagnostics_[i].message += fmt::format(" ({} ops)", counts_[i]);
  }
  return std::move(diagnostics_);
}

}  // namespace pir::transform
