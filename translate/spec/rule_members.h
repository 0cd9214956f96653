// The members of each part of a rule, for packing it. One that is left out does not compile.
#pragma once

#include <tuple>

#include "ir/spec/spec_members.h"
#include "translate/spec/rule.h"

namespace pir {

inline auto MembersOf(Binding& whole) {
  auto& [field, value] = whole;
  return std::tie(field, value);
}

inline auto MembersOf(Condition& whole) {
  auto& [kind, names] = whole;
  return std::tie(kind, names);
}

inline auto MembersOf(Rule& whole) {
  auto& [type, family, op, releases, when, slots, attributes, tensors, defaults, constants, kinds,
         adds, outputs, needs, omits, lists, casts, clamps, extras, blanks, plain_slots, inplace,
         handler, direction] = whole;
  return std::tie(type, family, op, releases, when, slots, attributes, tensors, defaults, constants,
                  kinds, adds, outputs, needs, omits, lists, casts, clamps, extras, blanks,
                  plain_slots, inplace, handler, direction);
}

}  // namespace pir
