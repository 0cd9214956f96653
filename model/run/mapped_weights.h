// A model's weights as tensors whose elements stay in their files.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/model/model.h>
#include <pirkit/semantics/tensor.h>

#include "model/input_file.h"

namespace pir::model {

class MappedWeights {
 public:
  /// Copies only what cannot be mapped. Throws `Error` unless the weights match the program.
  MappedWeights(const Weights& weights, std::span<const std::string_view> names);

  /// One for each of `names`, with the dtype and the shape that are stored.
  const std::vector<Tensor>& tensors() const { return tensors_; }
  /// Whether the elements of `tensor` lie in the file.
  bool Holds(const Tensor& tensor) const {
    return mapped_ && !tensor.elements().owner_before(bytes_) &&
           !bytes_.owner_before(tensor.elements());
  }
  /// Throws `Error` if a file has been written to, after which the tensors must not be read.
  void RefuseChanges() const;

 private:
  std::vector<Tensor> tensors_;
  std::shared_ptr<const InputFile> mapped_;
  std::shared_ptr<const std::byte> bytes_;
};

}  // namespace pir::model
