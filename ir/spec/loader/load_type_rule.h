// Reads and checks a spec's `shape` key.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ir/spec/loader/document.h"

namespace pir {

/// The names that an op's fields have in any release.
struct FieldNames {
  std::vector<std::string_view> operands;
  std::vector<std::string_view> attributes;
  std::vector<std::string_view> results;
};

/// Throws at `text` if a word is not one that the rule takes.
TypeRule LoadTypeRule(const yaml::Text& text, const FieldNames& fields, Arena& arena);

std::vector<std::string_view> TypeRuleNames();

}  // namespace pir
