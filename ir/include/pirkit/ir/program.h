#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <pirkit/ir/block.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/release.h>

namespace pir {

namespace detail {
class Storage;
}

/// The memory of one program: its ops, and its interned names, types and attributes. A handle must
/// not be used in another program; `CopyTo` and `Builder::Clone` carry things across.
class Context {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Bounds for side tables indexed by `id()`.
  uint32_t interned_count() const;
  uint32_t value_count() const;
  /// The bytes that the program holds.
  size_t memory_bytes() const;

 private:
  friend class detail::Storage;
  Context() = default;
  ~Context() = default;
};

/// A top block and all that it holds. Moving a program keeps its handles and pointers valid.
///
/// Programs share nothing, so threads may work on separate ones, or read one that none changes.
class Program {
 public:
  explicit Program(Release release = kDefaultRelease);
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  Context& context() const;
  Block* block() { return top_; }
  const Block* block() const { return top_; }

  /// The release whose op definitions the program follows. Setting it changes no op.
  Release release() const { return release_; }
  void set_release(Release release) { release_ = release; }

  Program Clone() const;

 private:
  std::unique_ptr<detail::Storage> storage_;
  Block* top_;
  Release release_;
};

}  // namespace pir
