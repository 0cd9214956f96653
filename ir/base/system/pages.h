// Hints about memory. Where the system takes none, things are only slower.
#pragma once

#include <cstddef>

namespace pir::os {

/// Asks for pages of `page` bytes, where whole ones fit in the range.
void AskForHugePages(void* memory, size_t bytes, size_t page);

/// Has the next allocations of a program that has just started lie on one page of `page` bytes.
void StartHeapOnHugePage(size_t page);

/// Asks for all pages of the range at once.
void AskForAllPages(void* memory, size_t bytes);

}  // namespace pir::os
