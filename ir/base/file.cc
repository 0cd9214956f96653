#include "ir/base/file.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/memory.h"

namespace pir {
namespace {

[[noreturn]] void ThrowFailure(std::string_view action, const std::filesystem::path& path,
                               std::error_code cause) {
  throw Error(fmt::format("cannot {}: {}", action, cause.message()), {}, DisplayName(path));
}

os::File OpenToRead(const std::filesystem::path& path) try {
  return path == "-" ? os::File::StandardInput() : os::File::Open(path, os::File::Wait::kYes);
} catch (const std::system_error& error) {
  ThrowFailure(path == "-" ? "read" : "open", path, error.code());
}

}  // namespace

std::string DisplayName(const std::filesystem::path& path) {
  return path == "-" ? "<stdin>" : path.string();
}

std::string ReadFile(const std::filesystem::path& path) try {
  const auto check_size = [&](uint64_t size) {
    if (size > kMaxFileBytes) throw Error("larger than the limit of 2 GiB", {}, DisplayName(path));
  };
  const os::File file = OpenToRead(path);
  const uint64_t stated = file.stamp().value_or(os::Stamp()).size;
  check_size(stated);
  const auto expected = static_cast<size_t>(stated);
  std::string bytes;
  bytes.reserve(expected + 1);  // One more, to meet the end without growing.
  PrepareToFill(bytes.data(), expected);
  bytes.resize(expected + 1);
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(std::max<size_t>(2 * size, 1 << 16));
    const size_t count = file.ReadSome(std::span(bytes).subspan(size));
    if (count == 0) break;
    size += count;
    check_size(size);
  }
  bytes.resize(size);
  return bytes;
} catch (const std::system_error& error) {
  ThrowFailure("read", path, error.code());
}

std::filesystem::path FolderOf(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

OutputFile::OutputFile(const std::filesystem::path& path) try : path_(path), draft_(path) {
} catch (const std::system_error& error) {
  ThrowFailure("write", path, error.code());
}

void OutputFile::Check(std::error_code error) const {
  if (error) ThrowFailure("write", path_, error);
}

void OutputFile::Write(std::string_view bytes) try {
  draft_.file().Write(bytes);
} catch (const std::system_error& error) {
  Check(error.code());
}

uint64_t OutputFile::CopySome(const os::File& from, uint64_t offset, uint64_t most) {
  return draft_.file().CopySome(from, offset, most);
}

void OutputFile::Flush() try {
  if (!is_stream()) draft_.file().Flush();
} catch (const std::system_error& error) {
  Check(error.code());
}

void OutputFile::Commit() {
  // Otherwise a crash could leave an empty file where a good one was.
  if (draft_.replaces()) Flush();
  CommitAs(target());
}

void OutputFile::CommitAs(const std::filesystem::path& name) try {
  draft_.CloseAs(name);
} catch (const std::system_error& error) {
  Check(error.code());
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace pir
