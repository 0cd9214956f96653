// The one kind of rule by which PIR is rewritten.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <pirkit/ir/operation.h>

#include "ir/spec/op_spec.h"

namespace pir::transform {

class Rewriter;
struct Profile;
using Results = std::vector<Value>;

/// What a program is rewritten for. Its ops keep the forms of its own release, which may be a
/// third.
struct Goal {
  /// The release whose results are wanted, and the one that is to run the program.
  Release source;
  Release target;
  const SpecTable& specs;
  /// If false, a pattern for a fault only warns.
  bool workarounds = true;
  /// Whether the target cannot take this use of an op. By default, whether it has no such op.
  std::function<bool(const Operation&)> refuses = {};
  /// The runtime that is to run the program, if it is not Paddle.
  const Profile* profile = nullptr;
};

/// The ops at which a pattern is tried. Each condition that is set must hold.
struct Root {
  /// Which release must have the quirk, while the other does not.
  enum class Side : uint8_t { kSource, kTarget, kEither, kFault };

  /// Separated by spaces, and without "pd_op.". They stand for the in-place forms too.
  std::string_view ops = {};
  bool is_refused = false;
  /// Where Paddle gave one name to two ops: the attribute that only this one has.
  std::string_view mark = {};
  std::optional<Quirk> quirk = {};
  Side side = Side::kEither;
  /// Asked once for each name of an op, whose spec may be null.
  std::function<bool(std::string_view name, const OpSpec* spec)> test = {};
};

inline Root Ops(std::string_view ops) { return {ops}; }
/// An op that the target lacks. What the pattern builds is rewritten in turn.
inline Root Refused(std::string_view op, std::string_view mark = {}) { return {op, true, mark}; }
inline Root TakingIntegers() {
  return {.test = [](std::string_view /*name*/, const OpSpec* spec) {
    return spec != nullptr &&
           std::ranges::count(spec->operands, ValueKind::kInts, &ValueSpec::kind) != 0;
  }};
}
inline Root InSource(Quirk quirk) { return {.quirk = quirk, .side = Root::Side::kSource}; }
inline Root InTarget(Quirk quirk) { return {.quirk = quirk, .side = Root::Side::kTarget}; }
inline Root InEither(Quirk quirk) { return {.quirk = quirk}; }
/// A quirk of the target, whatever the source has.
inline Root Fault(Quirk quirk) { return {.quirk = quirk, .side = Root::Side::kFault}; }

struct Pattern {
  std::string_view name;
  Root root;
  /// What it does, for the user. Empty if it only warns, or does nothing that a user need know.
  std::string_view change;
  /// Gives the op's new results; it may leave out or leave null those that are unused. If it gives
  /// none, the op stays: as it was, edited, or with a warning. Throwing `Error` refuses the op.
  std::function<Results(Rewriter& e)> apply;
  /// What goes wrong without it.
  std::string_view harm = {};
};
using Patterns = std::vector<Pattern>;

inline Patterns Joined(std::initializer_list<Patterns> groups) {
  Patterns all;
  for (const Patterns& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

/// A pattern that only changes its op, and that a user need not hear of.
template <typename Edit>
Pattern Editing(std::string_view name, Root root, Edit edit, std::string_view harm = {}) {
  const auto apply = [edit](Rewriter& e) {
    edit(e);
    return Results();
  };
  return {name, std::move(root), "", apply, harm};
}

}  // namespace pir::transform
