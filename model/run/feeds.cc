#include "model/run/feeds.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "semantics/tensor/memory.h"

namespace pir::model {
namespace {

Lod OffsetsOf(const NamedTensor& feed) {
  if (!IsInteger(feed.tensor.dtype()) || feed.tensor.shape().size() != 1) {
    throw Error(fmt::format("the feed {} is {}, but sequence offsets are one row of integers",
                            Quote(feed.name), TypeText(feed.tensor)));
  }
  const auto offsets = semantics::Memory().As<int64_t>(feed.tensor);
  return {{offsets.begin(), offsets.end()}};
}

// Each level divides the one below, and the last divides the rows.
void RequireValidOffsets(const Input& input, const Tensor& tensor) {
  uint64_t count = tensor.shape().empty() ? 0 : tensor.shape()[0];
  for (auto level = tensor.lod().rbegin(); level != tensor.lod().rend(); ++level) {
    if (level->empty() || level->front() != 0 || level->back() != count ||
        !std::ranges::is_sorted(*level)) {
      throw Error(fmt::format("the offsets of the feed {} must rise from 0 to {}",
                              Quote(input.name + std::string(kLodSuffix)), count));
    }
    count = level->size() - 1;
  }
}

Tensor FittedFeed(const Input& input, const Tensor& feed) {
  const Type type = input.value.type();
  RequireDense(input);
  Tensor tensor = FromNumpyDtype(feed, type.dtype());
  const auto fits = [](int64_t size, int64_t declared) { return size == declared || declared < 0; };
  if (tensor.dtype() != type.dtype() || !std::ranges::equal(tensor.shape(), type.dims(), fits)) {
    throw Error(fmt::format("the feed {} has the wrong {}: it is {}, but the model takes {}",
                            Quote(input.name), tensor.dtype() != type.dtype() ? "dtype" : "shape",
                            TypeText(tensor), TypeText(type.dtype(), type.dims())));
  }
  return tensor;
}

}  // namespace

void RefuseFeedName(std::string_view name, std::span<const Input> inputs) {
  constexpr size_t kMostListed = 8;
  std::vector<std::string_view> names;
  std::vector<std::string> listed;
  for (const Input& input : inputs) {
    names.push_back(input.name);
    if (listed.size() <= kMostListed)
      listed.push_back(listed.size() < kMostListed ? Quote(input.name) : "...");
  }
  std::string hint = DidYouMean(name, names);
  if (hint.empty())
    hint = inputs.empty() ? "; it has none" : fmt::format("; it takes {}", fmt::join(listed, ", "));
  throw Error(fmt::format("the model has no input {} to feed{}", Quote(name), hint));
}

void RequireDense(const Input& input) {
  if (!input.value.type().is(TypeKind::kTensor))
    throw Error(
        fmt::format("the input {} is no dense tensor, so it cannot be fed", Quote(input.name)));
}

std::vector<Tensor> BindFeeds(std::span<const Input> inputs, std::span<const NamedTensor> feeds) {
  absl::flat_hash_set<std::string_view> names;
  for (const Input& input : inputs) names.insert(input.name);
  absl::flat_hash_map<std::string_view, const NamedTensor*> given;
  for (const NamedTensor& feed : feeds) {
    std::string_view name = feed.name;
    if (!given.emplace(name, &feed).second)
      throw Error(fmt::format("the feed {} is given twice", Quote(name)));
    if (!names.contains(name) && name.ends_with(kLodSuffix)) name.remove_suffix(kLodSuffix.size());
    if (!names.contains(name)) RefuseFeedName(feed.name, inputs);
  }
  std::vector<Tensor> tensors;
  for (const Input& input : inputs) {
    const auto feed = given.find(input.name);
    if (feed == given.end() && input.is_needed) {
      const Type type = input.value.type();
      throw Error(fmt::format("the feed {} is missing; the model takes it as {}", Quote(input.name),
                              TypeText(type ? type.dtype() : DataType::kUndefined,
                                       type ? type.dims() : std::span<const int64_t>())));
    }
    Tensor& tensor = tensors.emplace_back();
    if (feed == given.end()) continue;
    tensor = FittedFeed(input, feed->second->tensor);
    const auto offsets = given.find(input.name + std::string(kLodSuffix));
    if (offsets != given.end() && !names.contains(offsets->first))
      tensor.set_lod(OffsetsOf(*offsets->second));
    RequireValidOffsets(input, tensor);
  }
  return tensors;
}

std::vector<NamedTensor> FeedsOf(std::span<const Input> inputs, std::span<const Tensor> tensors) {
  std::vector<NamedTensor> feeds;
  absl::flat_hash_set<std::string_view> names;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!tensors[i] || !names.insert(inputs[i].name).second) continue;
    feeds.push_back({inputs[i].name, tensors[i]});
    if (tensors[i].lod().size() != 1) continue;
    const std::vector<uint64_t>& offsets = tensors[i].lod()[0];
    feeds.push_back({inputs[i].name + std::string(kLodSuffix),
                     {DataType::kInt64, {std::ssize(offsets)}, std::as_bytes(std::span(offsets))}});
  }
  return feeds;
}

}  // namespace pir::model
