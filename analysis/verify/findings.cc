#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "analysis/verify/checks.h"
#include "ir/base/strings.h"

namespace pir::verify {

void Findings::Add(std::string_view rule, const Operation& op, std::string_view message) {
  const bool is_warning = !strict_ && rule[1] >= '3';
  // An unknown op may be named anything.
  const std::string quoted = Quote(op.name());
  const bool is_plain = quoted.size() == op.name().size() + 2;
  diagnostics_.push_back({.severity = is_warning ? Severity::kWarning : Severity::kError,
                          .message = fmt::format("{}: {}", is_plain ? op.name() : quoted, message),
                          .location = op.location(),
                          .rule = std::string(rule)});
}

std::string Describe(Type type) {
  if (!type) return "nothing";
  if (type.is(TypeKind::kVector)) return fmt::format("a vector of {}", type.elements().size());
  if (type.is(TypeKind::kOpaque)) return Quote(type.text());
  if (type.dims().size() > semantics::kMaxLength) {
    return fmt::format("a tensor of rank {}", type.dims().size());
  }
  return ToString(type);
}

std::string Count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pir::verify
