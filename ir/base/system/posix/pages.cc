#include "ir/base/system/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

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

void AskForAllPages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#if defined(__linux__) && defined(MADV_POPULATE_WRITE)
  Advise(memory, bytes, static_cast<size_t>(sysconf(_SC_PAGESIZE)), MADV_POPULATE_WRITE);
#endif
}

}  // namespace pir::os
