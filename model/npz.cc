#include "model/npz.h"

#include <algorithm>
#include <deque>
#include <memory>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <zip.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/npy.h"

namespace pir {
namespace model {
namespace {

constexpr std::string_view kNpySuffix = ".npy";
// A fixed time, in 1981, so that the same arrays give the same file.
constexpr time_t kArchiveTime = 347'200'000;

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

// It does not copy the bytes.
ZipSource ZipSourceOf(std::string_view bytes) {
  ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr),
                   zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

ZipArchive OpenZip(const ZipSource& source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  ZipArchive archive(zip_open_from_source(source.get(), flags, &error), zip_discard);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (!archive) throw Error(fmt::format("the .npz archive is truncated or damaged: {}", cause));
  zip_source_keep(source.get());  // The archive has taken one reference.
  return archive;
}

// It trusts no size that the archive states: memory grows only as bytes come, up to `most`.
std::string ReadZipEntry(zip_t* archive, uint64_t index, uint64_t most) {
  constexpr size_t kStep = 1 << 16;
  const auto refuse_size = [&] {
    throw Error("it unpacks to more than the limit on memory; --max-memory raises it");
  };
  zip_stat_t stated;
  if (zip_stat_index(archive, index, 0, &stated) == 0 && stated.size > most) refuse_size();
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(zip_fopen_index(archive, index, 0),
                                                                 zip_fclose);
  if (!entry) throw Error(fmt::format("it cannot be unpacked: {}", zip_strerror(archive)));
  std::string bytes;
  for (zip_int64_t count = 1; count > 0;) {
    const size_t done = bytes.size();
    bytes.resize(done + kStep);
    count = zip_fread(entry.get(), bytes.data() + done, kStep);
    if (count < 0)
      throw Error(fmt::format("it cannot be unpacked: {}", zip_file_strerror(entry.get())));
    bytes.resize(done + count);
    if (bytes.size() > most) refuse_size();
    if (bytes.size() > stated.size) throw Error("it is longer than the archive says");
  }
  return bytes;
}

void AddZipEntry(zip_t* archive, const std::string& name, std::string_view bytes) {
  ZipSource source = ZipSourceOf(bytes);
  const zip_int64_t index = zip_file_add(archive, name.c_str(), source.get(), ZIP_FL_ENC_GUESS);
  if (index < 0)
    throw Error(fmt::format("cannot store {}: {}", Quote(name), zip_strerror(archive)));
  std::ignore = source.release();
  zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
  zip_file_set_mtime(archive, index, kArchiveTime, 0);
}

}  // namespace

std::vector<NamedTensor> DecodeNpz(std::string_view bytes, uint64_t max_bytes) {
  if (!bytes.starts_with("PK")) {
    throw Error(bytes.substr(0, 6).ends_with("NUMPY")
                    ? "this is one .npy array, which has no name; give it as --feed NAME=FILE"
                    : "this is no .npz archive, as numpy.savez writes one");
  }
  const ZipArchive archive = OpenZip(ZipSourceOf(bytes), ZIP_RDONLY);
  std::vector<NamedTensor> arrays;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    const char* const entry = zip_get_name(archive.get(), i, ZIP_FL_ENC_RAW);
    std::string_view name = entry != nullptr ? entry : "";
    if (name.ends_with(kNpySuffix)) name.remove_suffix(kNpySuffix.size());
    try {
      const std::string array = ReadZipEntry(archive.get(), i, max_bytes);
      max_bytes -= array.size();
      arrays.push_back({std::string(name), DecodeNpy(array)});
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", Quote(name), error.diagnostics()[0].message));
    }
  }
  return arrays;
}

std::string EncodeNpz(std::span<const NamedTensor> arrays) {
  // libzip writes nothing at all for an archive without entries.
  if (arrays.empty()) return std::string("PK\5\6").append(18, '\0');
  const ZipSource target = ZipSourceOf({});
  std::deque<std::string> entries;
  ZipArchive archive = OpenZip(target, ZIP_TRUNCATE);
  absl::flat_hash_set<std::string> taken;
  for (const NamedTensor& array : arrays) {
    std::string name = array.name;
    while (!taken.insert(name).second) name += fmt::format("@{}", entries.size());
    AddZipEntry(archive.get(), name.append(kNpySuffix),
                entries.emplace_back(EncodeNpy(array.tensor)));
  }
  if (zip_close(archive.get()) != 0)
    throw Error(fmt::format("cannot make the archive: {}", zip_strerror(archive.get())));
  std::ignore = archive.release();
  entries.clear();
  zip_stat_t written;
  if (zip_source_stat(target.get(), &written) != 0 || zip_source_open(target.get()) != 0)
    throw std::bad_alloc();
  std::string bytes(written.size, '\0');
  zip_source_read(target.get(), bytes.data(), bytes.size());
  zip_source_close(target.get());
  return bytes;
}

}  // namespace model

std::vector<NamedTensor> ReadNpz(const std::filesystem::path& path, uint64_t max_bytes) try {
  return model::DecodeNpz(ReadFile(path), max_bytes);
} catch (const Error& error) {
  throw error.InFile(DisplayName(path));
}

void WriteNpz(const std::filesystem::path& path, std::span<const NamedTensor> arrays) try {
  WriteFile(path, model::EncodeNpz(arrays));
} catch (const Error& error) {
  throw error.InFile(path.string());
}

}  // namespace pir
