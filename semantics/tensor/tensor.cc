#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/semantics/tensor.h>

#include "semantics/tensor/memory.h"

namespace pir {

using semantics::Count;

Tensor::Tensor(DataType dtype, std::vector<int64_t> shape,
               std::shared_ptr<const std::byte> elements)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(Count(shape_)),
      elements_(std::move(elements)) {
  if (ByteSize(dtype) == 0) throw Error(fmt::format("a tensor cannot hold {}", Name(dtype)));
}

Tensor::Tensor(DataType dtype, std::vector<int64_t> shape, std::span<const std::byte> bytes)
    : Tensor(dtype, std::move(shape), std::shared_ptr<const std::byte>()) {
  const size_t needed = static_cast<size_t>(size_) * ByteSize(dtype);
  if (bytes.size() != needed) {
    throw Error(fmt::format("{} of shape {} takes {} bytes, not {}", Name(dtype),
                            semantics::Str(shape_), needed, bytes.size()));
  }
  const std::shared_ptr<std::byte> copy = semantics::Memory().Allocate(needed);
  std::ranges::copy(bytes, copy.get());
  elements_ = copy;
}

Tensor Tensor::Of(DataType dtype, std::vector<int64_t> shape, std::span<const double> values) {
  return semantics::Memory().Cast({DataType::kFloat64, std::move(shape), std::as_bytes(values)},
                                  dtype);
}

std::vector<double> Tensor::ToDoubles() const {
  const auto values = semantics::Memory().As<double>(*this);
  return {values.begin(), values.end()};
}

Tensor Tensor::Reshaped(std::vector<int64_t> shape) const {
  semantics::RequireSameCount(shape_, shape);
  return {dtype_, std::move(shape), elements_};
}

}  // namespace pir
