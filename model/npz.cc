#include "model/npz.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "model/weights/zip_reader.h"
#include "model/weights/zip_writer.h"

namespace pir {
namespace model {
namespace {

// It trusts no size that the archive states: memory grows only as bytes come.
std::string ReadZipEntry(const ZipArchive& archive, const ZipArchive::Entry& entry, uint64_t most) {
  if (entry.size > most)
    throw Error("it unpacks to more than the limit on memory; --max-memory raises it");
  ZipEntryReader reader(archive, entry);
  std::string bytes;
  for (uint64_t done = 0; done < entry.size; done += kStepBytes)
    bytes += reader.Read(done, static_cast<size_t>(std::min(kStepBytes, entry.size - done)));
  reader.Verify();
  return bytes;
}

}  // namespace

std::string_view NameOfArray(std::string_view entry) {
  if (entry.ends_with(kNpySuffix)) entry.remove_suffix(kNpySuffix.size());
  return entry;
}

Error InArray(const Error& error, std::string_view name) {
  return Error(fmt::format("{}: {}", Quote(name), error.diagnostics()[0].message));
}

std::vector<NamedTensor> DecodeNpz(std::string_view bytes, uint64_t max_bytes) {
  if (!bytes.starts_with("PK")) {
    throw Error(bytes.substr(0, 6).ends_with("NUMPY")
                    ? "this is one .npy array, which has no name; give it as --feed NAME=FILE"
                    : "this is no .npz archive, as numpy.savez writes one");
  }
  const ZipArchive archive(bytes.size(), [bytes](uint64_t offset, size_t count) {
    return std::string(bytes.substr(static_cast<size_t>(offset), count));
  });
  std::vector<NamedTensor> arrays;
  for (const ZipArchive::Entry& entry : archive.entries()) {
    const std::string_view name = NameOfArray(entry.name);
    try {
      arrays.push_back({std::string(name), DecodeNpy(ReadZipEntry(archive, entry, max_bytes))});
      max_bytes -= entry.size;
    } catch (const Error& error) {
      throw InArray(error, name);
    }
  }
  return arrays;
}

std::string EncodeNpz(std::span<const NamedTensor> arrays) {
  std::string bytes;
  ZipWriter archive([&](std::string_view part) { bytes += part; });
  absl::flat_hash_set<std::string> taken;
  for (const NamedTensor& array : arrays) {
    std::string name = array.name;
    const size_t position = taken.size();
    while (!taken.insert(name).second) name += fmt::format("@{}", position);
    const std::string entry = EncodeNpy(array.tensor);
    archive.Add(name.append(kNpySuffix), [&](const ByteSink& take) { take(entry); });
  }
  archive.Finish();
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
