// Specs and rules as text, for `pirkit ops` and the op reference.
#pragma once

#include <string>
#include <vector>

#include "translate/spec/rule.h"

namespace pir {

/// "3.1 to 3.3", "2.6, 3.3", or "all releases".
std::string Describe(ReleaseSet releases);

/// One line: "pd_op.topk(x, scalar k=1) {i32 axis=-1} -> out, indices".
std::string Describe(const OpSpec& spec);
/// An indented line for each quirk, and for each dtype that some release lacks.
std::vector<std::string> DescribeQuirks(const OpSpec& spec);
/// These two are as a spec states them.
std::vector<std::string> DescribeEffects(const OpSpec& spec);
std::string Describe(const TypeRule& rule);

/// One line, with what is irregular: "top_k_v2 -> pd_op.topk; tensors: k=K".
std::string Describe(const Rule& rule);

}  // namespace pir
