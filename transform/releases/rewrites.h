// Ops that some release lacks, in terms of ops that it has.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/operation.h>

#include "ir/spec/op_spec.h"
#include "transform/releases/expansion.h"

namespace pir::transform {

struct Rewrite {
  std::string_view name;
  /// Without "pd_op.". The rewrite serves the in-place form too.
  std::string_view op;
  /// What it makes, for the user.
  std::string_view result;
  /// Builds the op's results, in order. It may leave out or leave null those that are unused.
  std::vector<Value> (*expand)(Expansion& e);
  /// Where Paddle gave one name to two ops: the attribute that only this one has.
  std::string_view mark = {};
};

std::span<const Rewrite> AllRewrites();

/// The rewrite for an op whose definition in the target is `to`, which is null if it has none.
const Rewrite* FindRewrite(const OpSpec& from, const OpSpec* to);

/// For any in-place op, where the target has only the plain form.
const Rewrite& OutOfPlaceRewrite();

/// Throws if an op stems from so many rewrites in a row that they must go in a circle, as they can
/// with a user's specs and rules.
void CheckDepth(int depth);

/// Replaces `op`, which is of the release `source`. Throws if this use of the op has no equivalent,
/// and then leaves it as it was.
Parts Apply(const Rewrite& rewrite, Operation& op, Release source, Release target,
            const SpecTable& specs);

}  // namespace pir::transform
