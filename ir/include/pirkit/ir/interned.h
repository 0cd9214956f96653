#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace pir {

class Context;
class Operation;

namespace detail {

class Storage;

/// An immutable run of bytes, stored once per program. The bytes follow the header.
struct alignas(8) Node {
  uint32_t id;
  uint32_t size;
  uint32_t hash;
  uint8_t family;
  uint8_t kind;
  // Each spares an entry in a large table; see Storage::InternSet and NameIndex.
  mutable const Node* first_set = nullptr;
  mutable Operation* namer = nullptr;

  template <typename T>
  std::span<const T> items() const {
    return {reinterpret_cast<const T*>(this + 1), size / sizeof(T)};
  }
  std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), size}; }
};

/// The base of names, types and attributes: one pointer, copied freely, and valid while its program
/// lives. Within a program, handles are equal exactly when their contents are. A default one is
/// null, and must only be tested or compared.
template <typename Derived>
class Interned {
 public:
  explicit operator bool() const { return node_ != nullptr; }
  /// A small number for side tables, unique in the program and below `Context::interned_count()`.
  uint32_t id() const { return node_->id; }

  friend bool operator==(const Derived& a, const Derived& b) { return a.node_ == b.node_; }

 protected:
  static Derived Wrap(const Node* node) {
    Derived handle;
    handle.node_ = node;
    return handle;
  }
  const Node& node() const { return *node_; }

 private:
  friend Derived;
  friend class Storage;
  Interned() = default;

  const Node* node_ = nullptr;
};

}  // namespace detail

/// An interned name.
class Symbol : public detail::Interned<Symbol> {
 public:
  Symbol() = default;
  static Symbol Get(Context& context, std::string_view text);
  std::string_view str() const { return node().text(); }
};

}  // namespace pir
