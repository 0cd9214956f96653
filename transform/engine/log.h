// What patterns did, and what stood in their way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/operation.h>

namespace pir::transform {

class Log {
 public:
  /// One pattern's work on ops of one name, at the first of them.
  struct Entry {
    /// Its rule is the pattern's name. Its message is empty if a user need not know.
    Diagnostic diagnostic;
    std::string op;
    std::string_view harm = {};
    size_t count = 0;

    /// The message, with the count if there are several ops.
    std::string Counted() const;
  };

  /// Of the errors at one op, only the first counts.
  void Add(Severity severity, std::string_view rule, const Operation& op, std::string message,
           std::string_view harm = {});
  bool HasFailed(const Operation& op) const { return failed_.contains(&op); }
  const std::vector<Entry>& entries() const { return entries_; }
  /// Keeps what a pattern did from the user.
  void Silence(std::string_view rule);

  /// Throws an `Error` that lists every error, if there is one.
  void ThrowErrors() const {
    if (!failed_.empty()) Report();
  }
  /// The notes and then the warnings, with their counts. Throws likewise.
  std::vector<Diagnostic> Report() const;

 private:
  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string, size_t> positions_;
  absl::flat_hash_set<const Operation*> failed_;
};

}  // namespace pir::transform
