#include "ir/base/system/files.h"

#include <algorithm>
#include <random>
#include <set>

#include <fmt/format.h>

#include "ir/base/system/windows/calls.h"

namespace pir::os {
namespace {

namespace fs = std::filesystem;

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Larger transfers can fail on a network's drive.
DWORD AtOnce(size_t bytes) { return static_cast<DWORD>(std::min<size_t>(bytes, 16 << 20)); }

uint64_t Join(DWORD high, DWORD low) { return (uint64_t{high} << 32) | low; }

File OpenExisting(const fs::path& path, DWORD access, DWORD flags = 0) {
  return Own(CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING, flags, nullptr));
}

// Enough to ask about a file or a folder.
File OpenToAsk(const fs::path& path) { return OpenExisting(path, 0, FILE_FLAG_BACKUP_SEMANTICS); }

bool HasAttribute(const fs::path& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

// Windows would only say that access is denied.
std::error_code LastErrorAt(const fs::path& path) {
  const std::error_code error = LastError();
  return HasAttribute(path, FILE_ATTRIBUTE_DIRECTORY) ? make_error_code(std::errc::is_a_directory)
                                                      : error;
}

File OpenOrThrow(const fs::path& path, DWORD access) {
  File file = OpenExisting(path, access);
  if (!file.is_open()) throw std::system_error(LastErrorAt(path));
  return file;
}

size_t Read(const File& file, std::span<char> bytes, OVERLAPPED* place) {
  DWORD count = 0;
  Check(::ReadFile(HandleOf(file), bytes.data(), AtOnce(bytes.size()), &count, place) ||
        GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE);
  return count;
}

bool DeleteOnClose(const File& file, bool deletes) {
  FILE_DISPOSITION_INFO disposition = {deletes};
  return SetFileInformationByHandle(HandleOf(file), FileDispositionInfo, &disposition,
                                    sizeof disposition);
}

// A virus scanner or an indexer may hold a new file for a moment.
bool MoveWithPatience(const fs::path& from, const fs::path& to) {
  constexpr DWORD kLongestPause = 512;
  for (DWORD pause = 1;; pause *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
      return true;
    }
    if (GetLastError() != ERROR_SHARING_VIOLATION || pause > kLongestPause) return false;
    Sleep(pause);
  }
}

// Empty if nothing is there, or if its drive cannot tell.
fs::path FinalPath(const fs::path& path) {
  const File file = OpenToAsk(path);
  if (!file.is_open()) return {};
  const std::wstring real = PathFrom([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(HandleOf(file), buffer, size, 0);
  });
  if (real.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + real.substr(8);
  return real.starts_with(LR"(\\?\)") ? real.substr(4) : real;
}

}  // namespace

std::optional<Stamp> StampOf(const fs::path& path) { return OpenToAsk(path).stamp(); }

File File::Open(const fs::path& path, Wait /*wait*/) { return OpenOrThrow(path, GENERIC_READ); }

File File::StandardInput() {
  HANDLE copy = nullptr;
  Check(DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(),
                        &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
  return Own(copy);
}

std::optional<Stamp> File::stamp() const {
  BY_HANDLE_FILE_INFORMATION about = {};
  if (!is_open() || GetFileType(HandleOf(*this)) != FILE_TYPE_DISK ||
      !GetFileInformationByHandle(HandleOf(*this), &about) ||
      (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return std::nullopt;
  }
  constexpr int64_t kTicksPerSecond = 10'000'000;
  const auto ticks = static_cast<int64_t>(
      Join(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime));
  return Stamp{about.dwVolumeSerialNumber, Join(about.nFileIndexHigh, about.nFileIndexLow),
               Join(about.nFileSizeHigh, about.nFileSizeLow), ticks / kTicksPerSecond,
               ticks % kTicksPerSecond * 100};
}

// A process may have millions.
bool File::CanBeSpared() const { return true; }

size_t File::ReadSome(std::span<char> bytes) const { return Read(*this, bytes, nullptr); }

size_t File::ReadSomeAt(uint64_t offset, std::span<char> bytes) const {
  OVERLAPPED place = {};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return Read(*this, bytes, &place);
}

std::shared_ptr<const std::byte> File::Map(size_t size) const {
  const File mapping =
      Checked(Own(CreateFileMappingW(HandleOf(*this), nullptr, PAGE_READONLY, 0, 0, nullptr)));
  const void* const start = MapViewOfFile(HandleOf(mapping), FILE_MAP_READ, 0, 0, size);
  Check(start != nullptr);
  return {static_cast<const std::byte*>(start),
          [](const std::byte* bytes) { UnmapViewOfFile(bytes); }};
}

void File::Write(std::string_view bytes) const {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    Check(::WriteFile(HandleOf(*this), bytes.data(), AtOnce(bytes.size()), &count, nullptr));
  }
}

uint64_t File::CopySome(const File& /*from*/, uint64_t /*offset*/, uint64_t /*most*/) const {
  return 0;
}

void File::Flush() const {
  Check(FlushFileBuffers(HandleOf(*this)) || GetLastError() == ERROR_INVALID_FUNCTION);
}

std::error_code File::Close() {
  return ErrorUnless(!is_open() ||
                     CloseHandle(reinterpret_cast<HANDLE>(std::exchange(handle_, kNoHandle))));
}

// A new file has the rights that its folder gives.
Draft::Draft(const fs::path& path) : target_(FollowLinks(path)) {
  const File earlier = OpenToAsk(path);
  replaces_ = earlier.is_open();
  is_stream_ = replaces_ && !earlier.stamp();
  if (is_stream_) {
    file_ = OpenOrThrow(path, GENERIC_WRITE);
    return;
  }
  temporary_ = PassingName(target_);
  file_ = Checked(Own(CreateFileW(temporary_.c_str(), GENERIC_WRITE | DELETE, kShareAll, nullptr,
                                  CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr)));
  DeleteOnClose(file_, true);
}

void Draft::CloseAs(const fs::path& name) {
  if (!is_stream_) DeleteOnClose(file_, false);
  std::error_code error = file_.Close();
  if (!error && !is_stream_) error = Rename(temporary_, name);
  if (error) throw std::system_error(error);
  temporary_.clear();
}

std::error_code Rename(const fs::path& from, const fs::path& to) {
  if (MoveWithPatience(from, to)) return {};
  const std::error_code error = LastErrorAt(to);
  if (error != std::errc::permission_denied) return error;
  // An open file cannot be replaced, but it can step aside. It goes when it is closed.
  const fs::path aside = PassingName(to);
  if (!MoveWithPatience(to, aside)) return error;
  if (!MoveWithPatience(from, to)) {
    MoveWithPatience(aside, to);
    return error;
  }
  Remove(aside);
  return {};
}

std::error_code Link(const fs::path& file, const fs::path& name) {
  return ErrorUnless(CreateHardLinkW(name.c_str(), file.c_str(), nullptr));
}

std::error_code Remove(const fs::path& file) {
  if (HasAttribute(file, FILE_ATTRIBUTE_READONLY)) {
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_NORMAL);
  }
  return ErrorUnless(DeleteFileW(file.c_str()));
}

std::error_code RemoveEmptyFolder(const fs::path& folder) {
  return ErrorUnless(RemoveDirectoryW(folder.c_str()));
}

fs::path NewFolderIn(const fs::path& parent, std::string_view prefix) {
  std::random_device random;
  fs::path folder = parent / fmt::format("{}{:08x}{:08x}", prefix, random(), random());
  Check(CreateDirectoryW(folder.c_str(), nullptr));
  return folder;
}

// MinGW's std::filesystem knows no links. One that leads nowhere is not followed.
fs::path FollowLinks(fs::path path) {
  const fs::path real =
      HasAttribute(path, FILE_ATTRIBUTE_REPARSE_POINT) ? FinalPath(path) : fs::path();
  return real.empty() ? path : real;
}

fs::path RealPath(const fs::path& path) {
  const fs::path full = PathFrom([&](wchar_t* buffer, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, buffer, nullptr);
  });
  for (fs::path start = full; start.has_relative_path(); start = start.parent_path()) {
    const fs::path real = FinalPath(start);
    if (!real.empty()) return start == full ? real : real / full.lexically_relative(start);
  }
  return full;
}

// A folder cannot be locked, so a mutex is named after it. Readers take turns too.
FolderLock::FolderLock(const std::vector<fs::path>& folders, Use /*use*/) {
  // Each is locked once, and all processes go in one order, so none waits in a ring.
  std::set<std::string> names;
  for (const fs::path& folder : folders) {
    BY_HANDLE_FILE_INFORMATION about = {};
    if (const File file = OpenToAsk(folder);
        file.is_open() && GetFileInformationByHandle(HandleOf(file), &about)) {
      names.insert(fmt::format("Global\\pirkit-{:x}-{:x}", about.dwVolumeSerialNumber,
                               Join(about.nFileIndexHigh, about.nFileIndexLow)));
    }
  }
  for (const std::string& name : names) {
    File lock = Own(CreateMutexW(nullptr, FALSE, Widen(name).c_str()));
    if (!lock.is_open()) continue;
    WaitForSingleObject(HandleOf(lock), INFINITE);
    locks_.push_back(std::move(lock));
  }
}

FolderLock::~FolderLock() {
  for (const File& lock : locks_) ReleaseMutex(HandleOf(lock));
}

// Each rename has been written through.
void FolderLock::Flush() const {}

}  // namespace pir::os
