// The ops that give a program its structure. They are the only ones that a general pass may name.
#pragma once

#include <string_view>

#include <pirkit/ir/block.h>

namespace pir::structure {

inline constexpr std::string_view kParameter = "builtin.parameter";
inline constexpr std::string_view kCombine = "builtin.combine";
inline constexpr std::string_view kSlice = "builtin.slice";
inline constexpr std::string_view kSplit = "builtin.split";
inline constexpr std::string_view kYield = "cf.yield";
inline constexpr std::string_view kStackCreate = "cf.stack_create";
inline constexpr std::string_view kPush = "cf.tuple_push";
inline constexpr std::string_view kPop = "cf.tuple_pop";
inline constexpr std::string_view kHasElements = "cf.has_elements";
inline constexpr std::string_view kData = "pd_op.data";
inline constexpr std::string_view kFeed = "pd_op.feed";
inline constexpr std::string_view kFetch = "pd_op.fetch";
inline constexpr std::string_view kCopy = "pd_op.assign";
inline constexpr std::string_view kIf = "pd_op.if";
inline constexpr std::string_view kWhile = "pd_op.while";
inline constexpr std::string_view kLayer = "pd_op.pylayer";
inline constexpr std::string_view kSelectInput = "pd_op.select_input";
inline constexpr std::string_view kSelectOutput = "pd_op.select_output";

/// The `cf.yield` that ends `block`, or null.
inline const Operation* YieldOf(const Block& block) {
  return block.last() != nullptr && block.last()->name() == kYield ? block.last() : nullptr;
}

/// Whether `yielded` only fills a place in the false branch that the translator adds to a legacy
/// `conditional_block`. No op reads what it holds.
inline bool IsFiller(const Operation& branch, size_t region, Value yielded) {
  const Attribute fake = branch.attribute("fake_false_branch");
  return region == 1 && fake.is(AttrKind::kBool) && fake.as_bool() &&
         (!yielded || yielded.block() == &branch.region(region).block());
}

}  // namespace pir::structure
