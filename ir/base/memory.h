// Memory for tables that grow with a program.
#pragma once

#include <cstddef>
#include <vector>

namespace pir {

inline constexpr size_t kHugePage = size_t{2} << 20;

/// Asks the kernel to back what it can of a range with huge pages. Filling fresh small pages costs
/// several times as much, which is as much as all the work on a large program.
void PreferHugePages(void* memory, size_t bytes);

/// For a range that is about to be filled: asks for all its pages in one call, instead of one fault
/// for each.
void PrepareToFill(void* memory, size_t bytes);

/// As `operator new`, but a large allocation starts a huge page and prefers those.
void* AllocateTable(size_t bytes);
void FreeTable(void* memory, size_t bytes) noexcept;

// NOLINTBEGIN(readability-identifier-naming): the standard library's names.
template <typename T>
struct TableAllocator {
  using value_type = T;

  TableAllocator() = default;
  template <typename U>
  TableAllocator(const TableAllocator<U>& /*other*/) {}  // NOLINT(google-explicit-constructor)

  // NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers.
  T* allocate(size_t count) { return static_cast<T*>(AllocateTable(count * sizeof(T))); }
  void deallocate(T* items, size_t count) noexcept {
    FreeTable(static_cast<void*>(items), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const TableAllocator&) const = default;
};
// NOLINTEND(readability-identifier-naming)

/// A vector with an item for each op, value or name of a program.
template <typename T>
using SideTable = std::vector<T, TableAllocator<T>>;

}  // namespace pir
