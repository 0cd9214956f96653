#include "ir/base/memory.h"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace pir {

void PreferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  // Only advice: where the kernel declines, the pages stay small.
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes - (bytes % kHugePage), MADV_HUGEPAGE);
  }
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
