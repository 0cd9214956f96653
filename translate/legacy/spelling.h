// A runtime is measured on the files that pirkit exports. Another file may have the same ops, and
// yet lack attributes or outputs that the runtime insists on.
#pragma once

#include <string>
#include <string_view>

namespace pir::legacy {

/// The first way in which the `.pdmodel` `own` is not spelled as `exported`, the export of its
/// translation. Empty if there is none. The values of attributes, and further ones, do not count.
std::string SpellingDifference(std::string_view own, std::string_view exported);

/// `own` with the attributes and outputs that it lacks, copied from like ops of `exported`. The
/// caller must see whether it still means the same.
std::string SpelledAs(std::string_view own, std::string_view exported);

}  // namespace pir::legacy
