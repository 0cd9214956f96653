#include "ir/base/system/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace pir::os {
namespace {

// For the whole pages of a range.
[[maybe_unused]] void Advise(void* memory, size_t bytes, size_t page, int advice) {
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes - (bytes % page), advice);
  }
}

}  // namespace

void AskForHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes,
                     [[maybe_unused]] size_t page) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
  Advise(memory, bytes, page, MADV_HUGEPAGE);
#endif
}

void StartHeapOnHugePage([[maybe_unused]] size_t page) {
#ifdef __GLIBC__
  // The values that glibc itself reaches once it has freed a large block.
  constexpr int kLargestOnHeap = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestOnHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestOnHeap);
  // This block holds a whole huge page. What lies ahead of that stays allocated, and is never used.
  static void* filler = std::malloc(2 * page);
  if (filler == nullptr) return;
  const size_t ahead = page - (reinterpret_cast<uintptr_t>(filler) % page);
  AskForHugePages(filler, ahead + page, page);
  if (void* const shrunk = std::realloc(filler, ahead)) filler = shrunk;
#endif
}

void AskForAllPages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#if defined(__linux__) && defined(MADV_POPULATE_WRITE)
  Advise(memory, bytes, static_cast<size_t>(sysconf(_SC_PAGESIZE)), MADV_POPULATE_WRITE);
#endif
}

}  // namespace pir::os
