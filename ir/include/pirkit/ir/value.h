#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string_view>

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/type.h>

namespace pir {

class Block;
class Operation;
class Use;

namespace detail {

struct ValueImpl {
  Type type;
  Use* first_use = nullptr;
  void* owner = nullptr;  // The Block of an argument, or else the Operation.
  uint32_t id = 0;
  uint32_t index : 31 = 0;
  uint32_t is_argument : 1 = 0;
};

/// A range over an intrusive list whose nodes have `next()`.
template <typename T>
class ListRange {
 public:
  class iterator {  // NOLINT(readability-identifier-naming): the standard library's name.
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = T*;
    using reference = T&;

    iterator() = default;
    explicit iterator(T* node) : node_(node) {}
    T& operator*() const { return *node_; }
    T* operator->() const { return node_; }
    iterator& operator++() {
      node_ = node_->next();
      return *this;
    }
    iterator operator++(int) { return iterator(std::exchange(node_, node_->next())); }
    bool operator==(const iterator&) const = default;

   private:
    T* node_ = nullptr;
  };

  explicit ListRange(T* first) : first_(first) {}
  iterator begin() const { return iterator(first_); }
  iterator end() const { return {}; }

 private:
  T* first_;
};

}  // namespace detail

/// An op's result or a block's argument: one pointer, copied freely, valid while its program lives.
/// The null value stands for an absent operand. It has the null type, no owner and no uses.
class Value {
 public:
  Value() = default;
  Value(std::nullptr_t) {}  // NOLINT(google-explicit-constructor): converts as a pointer does.

  explicit operator bool() const { return impl_ != nullptr; }
  bool operator==(const Value&) const = default;

  Type type() const { return impl_ != nullptr ? impl_->type : Type(); }
  void set_type(Type type) const;

  bool is_argument() const { return impl_ != nullptr && impl_->is_argument != 0; }
  /// The op whose result this is, or null.
  Operation* defining_op() const {
    return impl_ != nullptr && !is_argument() ? static_cast<Operation*>(impl_->owner) : nullptr;
  }
  /// The block of the argument or of the defining op.
  Block* block() const;
  /// The result's number, or the position that the argument had when it was added. Not for null.
  uint32_t index() const { return impl_->index; }
  /// A small number for side tables, unique in the program and below `Context::value_count()`.
  /// Not for null.
  uint32_t id() const { return impl_->id; }
  /// The keyword of a keyword argument.
  std::optional<std::string_view> keyword() const;
  /// An argument's attributes. Those of a result are arrays on its op.
  AttributeSet attributes() const;
  void set_attributes(AttributeSet attributes) const;
  /// Whether the argument or the defining op has been erased.
  bool erased() const;

  /// The operands that read this value, newest first. Do not change them while iterating.
  detail::ListRange<Use> uses() const { return detail::ListRange<Use>(first_use()); }
  Use* first_use() const { return impl_ != nullptr ? impl_->first_use : nullptr; }
  bool use_empty() const { return first_use() == nullptr; }
  /// Moves the uses one by one, so they end up reversed, ahead of those that `other` had.
  void ReplaceAllUsesWith(Value other) const;

 private:
  friend class Block;
  friend class Operation;
  friend class Use;
  friend struct std::hash<Value>;
  explicit Value(detail::ValueImpl* impl) : impl_(impl) {}

  detail::ValueImpl* impl_ = nullptr;
};

/// One operand of an op, and a node in the use list of the value that it reads.
class Use {
 public:
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;

  Value value() const { return value_; }
  Operation* owner() const { return owner_; }
  /// Which operand of the owner this is.
  uint32_t index() const;
  /// The next older use of the same value.
  Use* next() const { return next_; }
  /// Reads `value` from now on, as its newest use.
  void Set(Value value);

 private:
  friend class Operation;
  explicit Use(Operation* owner) : owner_(owner) {}
  void Link(Value value);

  Value value_;
  Use* next_ = nullptr;
  Use** link_to_this_ = nullptr;
  Operation* owner_;
};

}  // namespace pir

template <>
struct std::hash<pir::Value> {
  size_t operator()(pir::Value value) const noexcept {
    return std::hash<const void*>()(value.impl_);
  }
};
