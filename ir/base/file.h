// Reading whole files, and writing files that appear whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pir {

/// The largest file that is read whole. Protobuf has the same limit; weights are streamed.
inline constexpr size_t kMaxFileBytes = (size_t{1} << 31) - 1;

/// The bytes of a file, or of standard input for "-".
std::string ReadFile(const std::filesystem::path& path);

/// How messages name `path`.
std::string DisplayName(const std::filesystem::path& path);

/// A file that takes its name only at `Commit`. Until then an earlier file of that name is
/// untouched, and where the file system allows it not even a killed process leaves anything behind.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void Write(std::string_view bytes);
  void Commit();
  int descriptor() const { return descriptor_; }
  /// Throws the error for a failed system call on this file.
  [[noreturn]] void Fail() const;

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_stream_ = false;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace pir
