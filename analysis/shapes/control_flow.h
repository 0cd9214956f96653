// What the verifier and shape propagation both need to know of `if` and `while`.
#pragma once

#include <string_view>

#include <pirkit/ir/block.h>

namespace pir::shapes {

inline constexpr std::string_view kIf = "pd_op.if";
inline constexpr std::string_view kWhile = "pd_op.while";
inline constexpr std::string_view kYield = "cf.yield";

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

}  // namespace pir::shapes
