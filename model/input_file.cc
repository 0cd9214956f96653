#include "model/input_file.h"

#include <algorithm>
#include <system_error>

#include <pirkit/ir/diagnostic.h>

namespace pir::model {

InputFile::InputFile(const std::filesystem::path& path) try
    : path_(path), file_(os::File::Open(path, os::File::Wait::kNo)) {
  const std::optional<Stamp> stamp = file_.stamp();
  if (!stamp) throw Error("cannot read: not a regular file", {}, path.string());
  stamp_ = *stamp;
} catch (const std::system_error& error) {
  throw Error("cannot read: " + error.code().message(), {}, path.string());
}

std::string InputFile::Read(uint64_t offset, size_t count) const try {
  const uint64_t left = size() - std::min(offset, size());
  std::string bytes(static_cast<size_t>(std::min<uint64_t>(count, left)), '\0');
  size_t done = 0;
  while (done < bytes.size()) {
    const size_t got = file_.ReadSomeAt(offset + done, std::span(bytes).subspan(done));
    if (got == 0) break;
    done += got;
  }
  bytes.resize(done);
  return bytes;
} catch (const std::system_error& error) {
  throw Error("cannot read: " + error.code().message(), {}, path_.string());
}

std::shared_ptr<const std::byte> InputFile::Map() const try {
  if (!std::in_range<size_t>(size())) {
    throw std::system_error(make_error_code(std::errc::not_enough_memory));
  }
  return file_.Map(static_cast<size_t>(size()));
} catch (const std::system_error& error) {
  throw Error("cannot map: " + error.code().message(), {}, path_.string());
}

}  // namespace pir::model
