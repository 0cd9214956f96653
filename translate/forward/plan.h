// A rule joined with its op's spec, so that names and defaults are worked out once per op type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/operation.h>
#include <pirkit/translate/translate.h>

#include "translate/spec/rule.h"

namespace pir::forward {

/// Where an attribute, mutable or not, comes from.
struct AttributeSource {
  std::string_view name;
  AttrType type = AttrType::kAny;
  /// None for a constant.
  std::vector<std::string_view> legacy_names = {};
  /// For when the op has none of those. Null if that is an error.
  Attribute fallback = {};
  bool optional = false;
  Symbol symbol = {};

  // Ops of one type mostly repeat their attributes, so the last conversion is kept.
  std::string_view last_encoded = {};
  Attribute last_converted = {};
  /// Its value in `Plan::last_attributes`.
  Attribute last_value = {};
};

struct OperandPlan {
  const ValueSpec* spec;
  /// The first that is filled counts.
  std::vector<std::string> slots = {};
  /// The slot is an output, and the operand is its value before the op.
  bool is_old_value = false;
  /// Without a filled slot, it is a constant made from `attribute`.
  bool is_attribute = false;
  AttributeSource attribute = {};
};

struct Plan {
  Plan(Context& context, const TranslateOptions& options, const Rule& for_rule,
       const OpSpec& for_spec);

  const Rule* rule;
  const OpSpec* spec;
  OpName name;
  /// Null until an op needs it.
  OpName inplace_name;
  std::vector<OperandPlan> operands;
  /// Sorted by name.
  std::vector<AttributeSource> attributes;
  std::vector<std::string> result_slots;
  /// Of the last op that was made.
  AttributeSet last_attributes;
};

}  // namespace pir::forward
