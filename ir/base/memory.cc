#include "ir/base/memory.h"

#include <new>

#include "ir/base/system/pages.h"

namespace pir {

void PreferHugePages(void* memory, size_t bytes) { os::AskForHugePages(memory, bytes, kHugePage); }

void PrepareToFill(void* memory, size_t bytes) {
  PreferHugePages(memory, bytes);
  os::AskForAllPages(memory, bytes);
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
