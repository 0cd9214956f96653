// The members of each part of a spec, for packing it. One that is left out does not compile.
#pragma once

#include <tuple>

#include "ir/spec/op_spec.h"

namespace pir {

inline auto MembersOf(ReleaseSet& whole) {
  auto& [bits] = whole;
  return std::tie(bits);
}

template <typename Word>
auto MembersOf(WordSet<Word>& whole) {
  auto& [bits] = whole;
  return std::tie(bits);
}

template <typename Fact>
auto MembersOf(During<Fact>& whole) {
  auto& [fact, releases] = whole;
  return std::tie(fact, releases);
}

inline auto MembersOf(Synonyms& whole) {
  auto& [older, newer] = whole;
  return std::tie(older, newer);
}

inline auto MembersOf(ShapeStep& whole) {
  auto& [kind, word] = whole;
  return std::tie(kind, word);
}

inline auto MembersOf(TypeRule& whole) {
  auto& [name, arguments, dtypes, steps] = whole;
  return std::tie(name, arguments, dtypes, steps);
}

inline auto MembersOf(ValueSpec& whole) {
  auto& [name, kind, optional, variadic, fallback, written, alias] = whole;
  return std::tie(name, kind, optional, variadic, fallback, written, alias);
}

inline auto MembersOf(AttributeSpec& whole) {
  auto& [name, type, optional, fallback, choices, is_hint] = whole;
  return std::tie(name, type, optional, fallback, choices, is_hint);
}

inline auto MembersOf(OpSpec& whole) {
  auto& [name, family, releases, operands, attributes, results, regions, type_rule, effects,
         constant, traits, renamed, quirks, lacks] = whole;
  return std::tie(name, family, releases, operands, attributes, results, regions, type_rule,
                  effects, constant, traits, renamed, quirks, lacks);
}

}  // namespace pir
