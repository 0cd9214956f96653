// Looking ops up, as `pirkit ops` does.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/translate/definitions.h>

namespace pir {

/// An operand, an attribute or a result. The words are those of docs/ops-format.md.
struct FieldInfo {
  std::string name;
  std::string kind;
  bool optional = false;
  bool variadic = false;
  std::optional<std::string> fallback = {};
};

/// An op as some releases define it.
struct OpInfo {
  std::string name;
  std::string family;
  std::vector<Release> releases = {};
  std::vector<FieldInfo> operands = {};
  std::vector<FieldInfo> attributes = {};
  std::vector<FieldInfo> results = {};
  /// All of that in one line, and its releases in words.
  std::string signature = {};
  std::string releases_text = {};
  /// Each as a spec states it: "updates out=x", "random".
  std::vector<std::string> effects = {};
  /// Empty if its result types are not inferred.
  std::string type_rule = {};
  /// A line for each way in which its kernel differs between releases.
  std::vector<std::string> differences = {};
};

/// How a legacy op type is translated.
struct RuleInfo {
  std::string type;
  std::string op;
  std::string family;
  std::string handler;
  std::string text;
};

struct Catalog {
  /// Each form of each op, oldest first.
  std::vector<OpInfo> ops = {};
  std::vector<RuleInfo> rules = {};
  /// The upgrade that looks at the legacy type, if there is one, and what it does.
  std::string upgrade = {};
  std::string upgrade_text = {};
};

/// `name` is a PIR op, with or without its dialect, or a legacy type. If it is empty, this lists
/// all ops of `release`, or of the default one. Throws `Error` if there is no such op.
Catalog LookUpOps(std::string_view name = {}, std::optional<Release> release = {},
                  const Definitions& definitions = {});

}  // namespace pir
