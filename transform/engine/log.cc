#include "transform/engine/log.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace pir::transform {

void Log::Add(Severity severity, std::string_view rule, const Operation& op, std::string message,
              std::string_view harm) {
  if (severity == Severity::kError && !failed_.insert(&op).second) return;
  const auto [position, is_new] = positions_.try_emplace(
      message.empty() ? fmt::format("{} {}", rule, op.name()) : message, entries_.size());
  if (is_new)
    entries_.push_back({{severity, std::move(message), op.location(), {}, std::string(rule)},
                        std::string(op.name()),
                        harm});
  ++entries_[position->second].count;
}

void Log::Silence(std::string_view rule) {
  for (Entry& entry : entries_) {
    if (entry.diagnostic.rule == rule) entry.diagnostic.message.clear();
  }
}

std::string Log::Entry::Counted() const {
  return count > 1 ? fmt::format("{} ({} ops)", diagnostic.message, count) : diagnostic.message;
}

std::vector<Diagnostic> Log::Report() const {
  std::vector<Diagnostic> said;
  for (const Entry& entry : entries_) {
    const bool is_due = failed_.empty() || entry.diagnostic.severity == Severity::kError;
    if (!is_due || entry.diagnostic.message.empty()) continue;
    said.push_back(entry.diagnostic);
    said.back().message = entry.Counted();
  }
  if (!failed_.empty()) throw Error(std::move(said));
  std::ranges::stable_sort(said, {}, &Diagnostic::severity);
  return said;
}

}  // namespace pir::transform
