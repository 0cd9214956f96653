#include "model/run/mapped_weights.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "model/source_files.h"
#include "model/weights/weight_reader.h"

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

MappedWeights::MappedWeights(const Weights& weights, std::span<const std::string_view> names) {
  const WeightReader reader(weights);
  for (const std::string_view name : names) {
    const Record& record = reader.At(name);
    if (const auto given = weights.in_memory.find(name); given != weights.in_memory.end()) {
      tensors_.push_back(given->second);
    } else if (record.elements.open || record.elements.file != weights.source) {
      // A folder has more files than a process may keep open and watch, so those are copied too.
      tensors_.push_back(ReadTensor(weights, record));
    } else {
      if (!mapped_) {
        mapped_ = OpenSource(weights, weights.source);
        bytes_ = MapWhole(*mapped_);
      }
      tensors_.emplace_back(
          record.dtype, record.dims,
          std::shared_ptr<const std::byte>(bytes_, bytes_.get() + record.elements.offset));
    }
  }
}

void MappedWeights::RefuseChanges() const {
  if (mapped_) RefuseChanged(*mapped_);
}

}  // namespace pir::model
