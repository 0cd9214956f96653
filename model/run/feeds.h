// Holds feeds to the inputs of a model.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/model/run.h>

#include "model/weights/record.h"

namespace pir::model {

/// Ends the name of the feed that holds another's sequence offsets.
inline constexpr std::string_view kLodSuffix = "@lod";

struct Input {
  std::string name;
  Value value;
  /// Whether a wanted output depends on it.
  bool is_needed;
};

inline std::string TypeText(const Tensor& tensor) {
  return TypeText(tensor.dtype(), tensor.shape());
}

[[noreturn]] void RefuseFeedName(std::string_view name, std::span<const Input> inputs);
void RequireDense(const Input& input);

/// For each input its tensor, with its offsets; none for one that is neither fed nor needed. Throws
/// an `Error` that names the feed.
std::vector<Tensor> BindFeeds(std::span<const Input> inputs, std::span<const NamedTensor> feeds);

/// The reverse: the feeds that give these tensors.
std::vector<NamedTensor> FeedsOf(std::span<const Input> inputs, std::span<const Tensor> tensors);

}  // namespace pir::model
