// What the calls of Windows have in common: handles, errors and UTF-16.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>

#include "ir/base/system/files.h"

namespace pir::os {

inline HANDLE HandleOf(const File& file) { return reinterpret_cast<HANDLE>(file.handle()); }

/// Some calls fail with null, and others with INVALID_HANDLE_VALUE.
inline File Own(HANDLE handle) {
  return File(handle == nullptr ? kNoHandle : reinterpret_cast<Handle>(handle));
}

/// In the words of POSIX where there are some, so that messages are alike everywhere.
inline std::error_code LastError() {
  const DWORD code = GetLastError();
  if (code == ERROR_PATH_NOT_FOUND) return make_error_code(std::errc::no_such_file_or_directory);
  const std::error_code error(static_cast<int>(code), std::system_category());
  const std::error_condition condition = error.default_error_condition();
  return {condition.value(), condition.category()};
}

inline std::error_code ErrorUnless(BOOL succeeded) {
  return succeeded ? std::error_code() : LastError();
}

inline void Check(BOOL succeeded) {
  if (!succeeded) throw std::system_error(LastError());
}

inline File Checked(File file) {
  Check(file.is_open());
  return file;
}

/// In both, what is no character becomes U+FFFD.
inline std::wstring Widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                  wide.data(), static_cast<int>(wide.size())));
  return wide;
}

inline std::string Narrow(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

/// The text that `fill(buffer, size)` gives and whose length it returns. Empty if it fails.
template <typename Fill>
std::wstring PathFrom(const Fill& fill) {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  const DWORD size = fill(path.data(), kLongestPath);
  return path.substr(0, size < kLongestPath ? size : 0);
}

}  // namespace pir::os
