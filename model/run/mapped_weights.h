// A model's weights as tensors whose elements stay in their files.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <pirkit/model/model.h>
#include <pirkit/semantics/tensor.h>

#include "model/input_file.h"

namespace pir::model {

class MappedWeights {
 public:
  /// Reads only the headers. Throws `Error` unless they match the program.
  explicit MappedWeights(const Weights& weights);

  /// One for each of `Weights::tensors`, with the dtype and the shape that are stored.
  const std::vector<Tensor>& tensors() const { return tensors_; }
  /// Whether the elements of `tensor` lie in the file.
  bool Holds(const Tensor& tensor) const {
    return mapped_ && !tensor.elements().owner_before(tensors_[0].elements()) &&
           !tensors_[0].elements().owner_before(tensor.elements());
  }
  /// Throws `Error` if a file has been written to, after which the tensors must not be read.
  void RefuseChanges() const;

 private:
  std::vector<Tensor> tensors_;
  std::shared_ptr<const InputFile> mapped_;
};

}  // namespace pir::model
