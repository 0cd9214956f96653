#include "model/run/mapped_weights.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "model/source_files.h"
#include "model/weights.h"

namespace pir::model {
namespace {

std::shared_ptr<const std::byte> MapWhole(const InputFile& file) {
  const size_t size = file.size();
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED)
    throw Error("cannot map: " + std::generic_category().message(errno), {}, file.path().string());
  return {static_cast<const std::byte*>(start),
          [start, size](const std::byte* /*bytes*/) { munmap(start, size); }};
}

}  // namespace

MappedWeights::MappedWeights(const Weights& weights) {
  std::shared_ptr<const std::byte> bytes;
  for (const Record& record : LocateWeights(weights)) {
    if (!mapped_ || mapped_->path() != record.file) {
      mapped_ = OpenSource(weights, record.file);
      bytes = MapWhole(*mapped_);
    }
    tensors_.emplace_back(record.dtype, record.dims,
                          std::shared_ptr<const std::byte>(bytes, bytes.get() + record.elements));
    // A folder has more files than a process may keep open and watch, so those are copied.
    if (record.file == weights.source) continue;
    tensors_.back() = Tensor(record.dtype, record.dims, tensors_.back().bytes());
    mapped_ = nullptr;
  }
}

void MappedWeights::RefuseChanges() const {
  if (mapped_) RefuseChanged(*mapped_);
}

}  // namespace pir::model
