#include "ir/base/system/pages.h"

// Windows has large pages only for privileged programs, and no call to ask for many pages.
namespace pir::os {

void AskForHugePages(void* /*memory*/, size_t /*bytes*/, size_t /*page*/) {}

void StartHeapOnHugePage(size_t /*page*/) {}

void AskForAllPages(void* /*memory*/, size_t /*bytes*/) {}

}  // namespace pir::os
