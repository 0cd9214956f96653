#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/operation.h>
#include <pirkit/ir/value.h>

namespace pir {

namespace detail {
class NameIndex;
}

/// How deep regions may nest in a program that is read from a file.
inline constexpr int kMaxNesting = 200;

/// A list of ops, with positional and keyword arguments.
class Block {
 public:
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  Context& context() const { return *context_; }
  /// The op whose region holds this block, or null for the top block.
  Operation* parent_op() const { return parent_op_; }

  auto begin() { return detail::ListRange<Operation>(first_).begin(); }
  auto end() { return detail::ListRange<Operation>(first_).end(); }
  auto begin() const { return detail::ListRange<const Operation>(first_).begin(); }
  auto end() const { return detail::ListRange<const Operation>(first_).end(); }
  /// Null if the block is empty.
  Operation* first() const { return first_; }
  Operation* last() const { return last_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  std::span<const Value> args() const { return args_; }
  Value AddArg(Type type);
  /// Keyword arguments, oldest first.
  std::span<const Value> kwargs() const { return kwargs_; }
  /// The keyword argument so named, or null.
  Value kwarg(std::string_view keyword) const;
  /// Throws if the keyword is taken.
  Value AddKwarg(std::string_view keyword, Type type);
  /// Erases an argument of either kind, in linear time. Throws if it is still used. As in Paddle,
  /// the others keep their `index()`.
  void EraseArg(Value argument);

  /// The naming ops of this block that give `name`, in no set order. Takes constant time. The span
  /// is valid until the block or one of its ops changes.
  std::span<Operation* const> OpsNamed(std::string_view name) const;

  /// Calls `visit(Operation&)` on each op, then on those inside it. `visit` may erase its op.
  template <typename Visit>
  void Walk(const Visit& visit);
  template <typename Visit>
  void Walk(const Visit& visit) const {
    const_cast<Block*>(this)->Walk([&](const Operation& op) { visit(op); });
  }

 private:
  friend class Operation;
  friend class Context;
  friend class Region;
  friend class detail::NameIndex;

  Block(Context& context, Operation* parent_op);
  Value NewArgument(Type type, size_t index, Symbol keyword);
  detail::NameIndex& index();
  size_t memory_bytes() const;

  Context* context_;
  Operation* parent_op_;
  Operation* first_ = nullptr;
  Operation* last_ = nullptr;
  size_t size_ = 0;
  std::vector<Value> args_;
  std::vector<Value> kwargs_;
  std::unique_ptr<detail::NameIndex> index_;
};

/// The body of an op or a program. It holds one block, as in every program that Paddle makes.
class Region {
 public:
  /// Programs and ops make their own regions.
  Region(Context& context, Operation* parent_op) : block_(context, parent_op) {}
  Block& block() { return block_; }
  const Block& block() const { return block_; }

 private:
  Block block_;
};

template <typename Visit>
void Block::Walk(const Visit& visit) {
  for (Operation& op : *this) {
    visit(op);
    for (size_t i = 0; i < op.num_regions() && !op.erased(); ++i) op.region(i).block().Walk(visit);
  }
}

}  // namespace pir
