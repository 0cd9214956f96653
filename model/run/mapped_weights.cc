#include "model/run/mapped_weights.h"

#include "model/source_files.h"
#include "model/weights/weight_reader.h"

namespace pir::model {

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
        bytes_ = mapped_->Map();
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
