// A change to one op that lets it take other sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <pirkit/ir/operation.h>

namespace pir::transform {
class Rewriter;
}

namespace pir::transform::shapes {

/// One item of a list of sizes or bounds.
struct Item {
  enum class Kind : uint8_t {
    kKept,      ///< What the op's list has there now.
    kNumber,    ///< `number`.
    kMeasured,  ///< `number` times the size that `axis` of `tensor` has at run time.
  };
  Kind kind = Kind::kKept;
  int64_t number = 0;
  Value tensor = {};
  size_t axis = 0;

  static Item Number(int64_t number) { return {Kind::kNumber, number}; }
};

struct Mend {
  enum class Form : uint8_t {
    kSetting,        ///< The items replace the operand.
    kAsReshape,      ///< The op becomes a `reshape` to the items.
    kAsExpand,       ///< It becomes an `expand`.
    kAsFill,         ///< A constant gets its shape at run time.
    kResize,         ///< The items are the sizes of a resized image.
    kExpandOperand,  ///< The operand is first expanded to the items.
  };
  Form form;
  std::vector<Item> items;
  size_t operand = 0;
};

/// Makes the changes to the rewriter's op. Returns its new results, if it is to be replaced.
std::vector<Value> ApplyMends(Rewriter& e, const std::vector<Mend>& mends);

}  // namespace pir::transform::shapes
