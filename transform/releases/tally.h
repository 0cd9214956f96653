// What a move between releases did, and what stood in its way, gathered by kind.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::transform {

/// Keeps one diagnostic for each message, at its first op and with a count.
class Tally {
 public:
  explicit Tally(Severity severity) : severity_(severity) {}

  void Add(std::string_view rule, std::string message, Location location);
  bool empty() const { return diagnostics_.empty(); }
  std::vector<Diagnostic> Finish() &&;

 private:
  Severity severity_;
  std::vector<Diagnostic> diagnostics_;
  std::vector<size_t> counts_;
  absl::flat_hash_map<std::string, size_t> positions_;
};

}  // namespace pir::transform
