#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/location.h>
#include <pirkit/ir/value.h>

namespace pir {

class Region;

/// How an op gives a name to a value. Blocks index such ops by that name.
enum class Naming : uint8_t {
  kNone,
  kParameter,     ///< `builtin.parameter` names its result.
  kSetParameter,  ///< `builtin.set_parameter` names its operand.
  kShadowOutput,  ///< `builtin.shadow_output` names its operand.
  kConstant,      ///< `builtin.constant` names its result if it holds a tensor name.
  kData,
  kFeed,
  kFetch,   ///< `pd_op.data`, `pd_op.feed` and `pd_op.fetch`.
  kKernel,  ///< `pd_kernel.phi_kernel`, if it has a `name`.
};

namespace detail {
class NameIndex;
struct OpInfo {
  Symbol name;
  Context* context;
  Naming naming;
  std::string_view name_attribute;
};
}  // namespace detail

/// The interned name of an op, with its dialect: "pd_op.relu".
class OpName {
 public:
  OpName() = default;
  static OpName Get(Context& context, std::string_view name);

  explicit operator bool() const { return info_ != nullptr; }
  bool operator==(const OpName&) const = default;
  std::string_view str() const { return info_->name.str(); }
  /// As `Symbol::id()`.
  uint32_t id() const { return info_->name.id(); }

 private:
  friend class Operation;
  const detail::OpInfo* info_ = nullptr;
};

/// A node of the program. A block lists ops; an op may own regions, and each region holds a block.
///
/// An op is one allocation in its program's arena: this header, then its operands, its results and
/// pointers to its regions. Their numbers are fixed; to change one, build a new op. `Builder` makes
/// ops. Memory is released only with the program, so a pointer to an erased op stays safe to test.
class Operation {
 public:
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  std::string_view name() const { return name_.str(); }
  OpName op_name() const { return name_; }
  Context& context() const { return *name_.info_->context; }
  Location location() const { return location_; }
  void set_location(Location location) { location_ = location; }

  uint32_t num_operands() const { return num_operands_; }
  /// Accessors that take an index throw `Error` if it is out of range.
  Value operand(size_t index) const {
    return uses()[Checked(index, num_operands_, "operand")].value();
  }
  void set_operand(size_t index, Value value) {
    uses()[Checked(index, num_operands_, "operand")].Set(value);
  }
  std::vector<Value> operands() const;

  uint32_t num_results() const { return num_results_; }
  Value result(size_t index) const {
    return Value(values() + Checked(index, num_results_, "result"));
  }
  std::vector<Value> results() const;
  std::vector<Type> result_types() const;
  /// Whether no result is used.
  bool use_empty() const;

  uint32_t num_regions() const { return num_regions_; }
  Region& region(size_t index) const { return *regions()[Checked(index, num_regions_, "region")]; }
  /// Whether `block` is inside one of the regions, at any depth.
  bool Holds(const Block& block) const;

  AttributeSet attributes() const { return attributes_; }
  /// The attribute so named, or null.
  Attribute attribute(std::string_view name) const { return attributes_.Find(name); }
  void set_attributes(AttributeSet attributes);
  /// A null `value` removes the attribute.
  void set_attribute(std::string_view name, Attribute value);

  Naming naming() const { return name_.info_->naming; }
  /// The name that a naming op gives.
  std::optional<std::string_view> given_name() const;
  /// Throws unless this is a naming op.
  void set_given_name(std::string_view name);

  /// The block that lists this op, or null if it is detached or erased.
  Block* parent() const { return parent_; }
  Operation* next() const { return next_; }
  Operation* prev() const { return prev_; }
  bool erased() const { return erased_; }

  /// Puts the op into `block` ahead of `before`, or last if that is null.
  void MoveTo(Block& block, Operation* before = nullptr);
  /// Takes the op out of its block. It keeps its operands, and can be moved back.
  void Detach();
  /// Removes the op and all that it holds for good. Throws if a result is still used. A loop over a
  /// block may erase the op that it stands on.
  void Erase();

 private:
  friend class Builder;
  friend class Use;
  friend class detail::NameIndex;

  Operation() = default;
  static Operation* Create(OpName name, std::span<const Value> operands,
                           std::span<const Type> result_types, AttributeSet attributes,
                           size_t num_regions);
  static void CheckOperand(const Context& context, Value value);
  void CheckUsable() const;
  Attribute name_attribute() const;
  bool is_indexed() const { return parent_ != nullptr && naming() != Naming::kNone; }
  void Unlink();
  void MarkErased();
  [[noreturn]] void ThrowOutOfRange(size_t index, const char* what) const;
  size_t Checked(size_t index, size_t count, const char* what) const {
    if (index >= count) ThrowOutOfRange(index, what);
    return index;
  }
  Use* uses() const { return reinterpret_cast<Use*>(const_cast<Operation*>(this) + 1); }
  detail::ValueImpl* values() const {
    return reinterpret_cast<detail::ValueImpl*>(uses() + num_operands_);
  }
  Region** regions() const { return reinterpret_cast<Region**>(values() + num_results_); }

  Operation* prev_ = nullptr;
  Operation* next_ = nullptr;
  Block* parent_ = nullptr;
  OpName name_;
  AttributeSet attributes_;
  Location location_;
  uint32_t num_operands_ = 0;
  uint32_t num_results_ = 0;
  uint16_t num_regions_ = 0;
  bool erased_ = false;
};

}  // namespace pir
