#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>
#include <unordered_map>

#include <pirkit/ir/program.h>

namespace pir {

/// From the values of an original to those of its copy.
using ValueMap = std::unordered_map<Value, Value>;

/// Makes ops at an insertion point. It checks nothing against the specs; the verifier does.
class Builder {
 public:
  /// Inserts ahead of `before`, or at the end of `block` if that is null.
  explicit Builder(Block& block, Operation* before = nullptr) : block_(&block), before_(before) {}
  /// Inserts next to `op`, with its location.
  static Builder Before(Operation& op);
  static Builder After(Operation& op);

  Context& context() const { return block_->context(); }
  Block& block() const { return *block_; }
  /// The location of the ops made from now on.
  void set_location(Location location) { location_ = location; }

  /// Operands and result types may be null. Each region starts with an empty block.
  Operation* Create(OpName name, std::span<const Value> operands,
                    std::span<const Type> result_types, AttributeSet attributes = {},
                    size_t num_regions = 0);
  Operation* Create(std::string_view name, std::span<const Value> operands,
                    std::span<const Type> result_types, AttributeSet attributes = {},
                    size_t num_regions = 0) {
    return Create(OpName::Get(context(), name), operands, result_types, attributes, num_regions);
  }
  Operation* Create(std::string_view name, std::initializer_list<Value> operands,
                    std::initializer_list<Type> result_types, AttributeSet attributes = {},
                    size_t num_regions = 0) {
    return Create(name, std::span(operands), std::span(result_types), attributes, num_regions);
  }

  /// `builtin.combine`: a vector of `values`.
  Value Combine(std::span<const Value> values);
  /// `builtin.slice`: one element of a vector.
  Value Slice(Value vector, size_t index);
  /// `builtin.split`: every element of a vector.
  Operation* Split(Value vector);

  /// Copies `op` and its regions, from this program or another. Operands are looked up in `map`,
  /// which gains the new values; one that is not there is kept, and must be of this program.
  Operation* Clone(const Operation& op, ValueMap& map);
  /// Copies the ops of `source` likewise, and adds its arguments to this builder's block.
  void CloneContents(const Block& source, ValueMap& map);

 private:
  Block* block_;
  Operation* before_;
  Location location_;
};

}  // namespace pir
