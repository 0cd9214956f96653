// A bump allocator.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/base/memory.h"

namespace pir {

/// Hands out memory aligned to 8 bytes, and releases it only as a whole. It runs no destructors.
/// Unlike the standard monotonic resource, it grows in small steps, so little is left unused.
class Arena final : public std::pmr::memory_resource {
 public:
  void* Allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > left_) return AllocateSlowly(bytes);
    left_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

  template <typename T>
  T* New(T value) {
    return new (Allocate(sizeof(T))) T(std::move(value));
  }
  template <typename T>
  std::span<const T> Copy(std::span<const T> items) {
    auto* copy = static_cast<T*>(Allocate(items.size_bytes()));
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }
  template <typename T>
  std::span<const T> Copy(const std::vector<T>& items) {
    return Copy(std::span<const T>(items));
  }
  std::string_view Copy(std::string_view text) {
    return {Copy(std::span<const char>(text)).data(), text.size()};
  }

  /// Makes room for what is known to follow, in one piece.
  void Reserve(size_t bytes);
  size_t capacity() const { return capacity_; }

 private:
  static constexpr size_t kAlignment = 8;

  struct FreeChunk {
    size_t bytes;
    void operator()(std::byte* memory) const { FreeTable(memory, bytes); }
  };
  using Chunk = std::unique_ptr<std::byte, FreeChunk>;

  void* AllocateSlowly(size_t bytes);
  std::byte* AddChunk(size_t bytes);

  void* do_allocate(size_t bytes, size_t /*alignment*/) override { return Allocate(bytes); }
  void do_deallocate(void* /*memory*/, size_t /*bytes*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::vector<Chunk> chunks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
  size_t capacity_ = 0;
};

}  // namespace pir
