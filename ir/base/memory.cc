#include "ir/base/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <new>

namespace pir {
namespace {

// For the whole pages of a range. Where the kernel declines, things are only slower.
[[maybe_unused]] void Advise(void* memory, size_t bytes, size_t page, int advice) {
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes - (bytes % page), advice);
  }
}

}  // namespace

void PreferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  Advise(memory, bytes, kHugePage, MADV_HUGEPAGE);
#endif
}

void PrepareToFill(void* memory, size_t bytes) {
  PreferHugePages(memory, bytes);
#ifdef MADV_POPULATE_WRITE
  Advise(memory, bytes, static_cast<size_t>(sysconf(_SC_PAGESIZE)), MADV_POPULATE_WRITE);
#endif
}

void* AllocateTable(size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes);
  void* const memory = ::operator new(bytes, std::align_val_t{kHugePage});
  PreferHugePages(memory, bytes);
  return memory;
}

void FreeTable(void* memory, size_t bytes) noexcept {
  if (bytes < kHugePage) return ::operator delete(memory);
  ::operator delete(memory, std::align_val_t{kHugePage});
}

}  // namespace pir
