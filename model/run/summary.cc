#include "model/run/summary.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/dtypes.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "model/run/feeds.h"
#include "semantics/tensor/memory.h"

namespace pir::model {
namespace {

constexpr int64_t kMostShown = 6;

std::string ShownName(std::string_view name) {
  const auto is_control = [](unsigned char c) { return c < 32 || c == 0x7F; };
  return name.empty() || std::ranges::any_of(name, is_control) ? Quote(name) : std::string(name);
}

// Of the finite elements; for complex numbers, of their magnitudes.
struct Statistics {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  double mean = 0;
  int64_t not_finite = 0;
};

Statistics StatisticsOf(const Tensor& tensor) {
  Statistics found;
  const auto add = [&](double x) {
    if (!std::isfinite(x)) return static_cast<void>(++found.not_finite);
    found.least = std::min(found.least, x);
    found.most = std::max(found.most, x);
    found.mean += x;
  };
  if (IsComplex(tensor.dtype())) {
    for (const semantics::Complex x : semantics::Memory().As<semantics::Complex>(tensor))
      add(std::abs(x));
  } else {
    std::ranges::for_each(semantics::Memory().As<double>(tensor), add);
  }
  const int64_t finite = tensor.size() - found.not_finite;
  found.mean = finite > 0 ? found.mean / static_cast<double>(finite) : std::nan("");
  return found;
}

std::string ElementsText(const Tensor& tensor) {
  const semantics::Memory memory;
  if (tensor.dtype() == DataType::kBool)
    return fmt::format("{}", fmt::join(memory.As<bool>(tensor), " "));
  if (IsInteger(tensor.dtype()))
    return fmt::format("{}", fmt::join(memory.As<int64_t>(tensor), " "));
  if (!IsComplex(tensor.dtype()))
    return fmt::format("{:.6g}", fmt::join(memory.As<double>(tensor), " "));
  std::vector<std::string> numbers;
  for (const semantics::Complex x : memory.As<semantics::Complex>(tensor))
    numbers.push_back(fmt::format("{:.6g}{:+.6g}j", x.real(), x.imag()));
  return fmt::format("{}", fmt::join(numbers, " "));
}

std::string ContentsText(const Tensor& tensor) {
  if (tensor.size() == 0) return "empty";
  if (tensor.size() <= kMostShown) return ElementsText(tensor);
  const Statistics found = StatisticsOf(tensor);
  if (found.not_finite == tensor.size()) return "all NaN or infinite";
  return fmt::format(
      "{}min {:.6g}, max {:.6g}, mean {:.6g}{}", IsComplex(tensor.dtype()) ? "magnitudes: " : "",
      found.least, found.most, found.mean,
      found.not_finite > 0 ? fmt::format(", and {} NaN or infinite", found.not_finite) : "");
}

}  // namespace

std::string SummaryText(std::span<const NamedTensor> tensors) {
  size_t name_width = 0;
  size_t type_width = 0;
  for (const auto& [name, tensor] : tensors) {
    name_width = std::max(name_width, ShownName(name).size());
    type_width = std::max(type_width, TypeText(tensor).size());
  }
  std::string text;
  for (const auto& [name, tensor] : tensors) {
    text += fmt::format("{:{}}  {:{}}  {}\n", ShownName(name), name_width, TypeText(tensor),
                        type_width, ContentsText(tensor));
  }
  return text;
}

std::string SummaryJson(std::span<const NamedTensor> tensors) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("outputs").BeginArray();
  for (const auto& [name, tensor] : tensors) {
    const Statistics found = StatisticsOf(tensor);
    json.BeginObject()
        .Field("name", name)
        .Field("dtype", Name(tensor.dtype()))
        .ArrayField("shape", tensor.shape());
    json.Field("min", found.least)
        .Field("max", found.most)
        .Field("mean", found.mean)
        .Field("not_finite", found.not_finite)
        .EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

}  // namespace pir::model
