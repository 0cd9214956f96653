// How the calls of POSIX fail.
#pragma once

#include <cerrno>
#include <system_error>

#include "ir/base/system/files.h"

namespace pir::os {

inline int DescriptorOf(const File& file) { return static_cast<int>(file.handle()); }

/// For a call that returns 0 on success.
inline std::error_code ErrorIf(int result) {
  return {result == 0 ? 0 : errno, std::generic_category()};
}

/// Repeats `call` while a signal interrupts it.
template <typename Call>
auto Retry(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// Throws for a negative result.
template <typename T>
T Checked(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

}  // namespace pir::os
