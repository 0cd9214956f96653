#include "model/run/seeded_weights.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/run/destinations.h"
#include "model/run/draws.h"
#include "model/run/seeded_feeds.h"

namespace pir::model {
namespace {

// A convolution or a product of matrices: scaling the weight scales the result alike.
bool IsLinear(const Destination& use) {
  return use.op->num_operands() == 2 && use.op->num_results() == 1 &&
         (use.field == "filter" || use.spec->short_name().starts_with("matmul"));
}

void FillWeight(const semantics::Array<float>& w, DataType dtype, std::span<const Destination> uses,
                Draws& draws) {
  const auto is_used_as = [&](auto role) { return std::ranges::any_of(uses, role); };
  const auto between = [&](float least, float most) {
    std::ranges::generate(w, [&] { return draws.Between(least, most); });
  };
  const auto bell = [&](double deviation) {
    std::ranges::generate(w, [&] { return draws.Bell() * static_cast<float>(deviation); });
  };
  const auto is_factor = [](const Destination& use) {
    return use.field.find("scale") != std::string_view::npos || use.field == "variance" ||
           use.IsDivisor() || use.spec->short_name() == "multiply" ||
           use.spec->short_name().ends_with("sqrt");
  };
  if (is_used_as([](const Destination& use) { return use.field == "zero_point"; }))
    return between(0, 0);
  if (!IsFloat(dtype) && !IsComplex(dtype)) return between(0, dtype == DataType::kInt8 ? 8 : 2);
  if (is_used_as([](const Destination& use) { return use.IsQuantiser(); })) return between(3, 5);
  if (is_used_as([](const Destination& use) { return use.Table() == use.value; })) return bell(1);
  if (is_used_as(is_factor)) return between(0.8F, 1.2F);
  const bool is_matrix =
      w.rank() > 1 && (is_used_as(IsLinear) ||
                       std::ranges::count_if(w.shape(), [](int64_t size) { return size > 1; }) > 1);
  if (!is_matrix || w.size() == 0) return bell(0.05);
  const int64_t fan_in = w.rank() > 2 ? w.size() / w.dim(0) : w.dim(0);
  bell(1 / std::sqrt(fan_in));
}

// The power of two, so that scaling is exact, that brings the root mean square of `x` nearest to 1.
float UnitFactor(const Tensor& x) {
  double squares = 0;
  for (const double element : semantics::Memory().As<float>(x)) squares += element * element;
  if (!std::isnormal(squares)) return 1;
  return static_cast<float>(std::exp2(std::clamp(
      std::round(-std::log2(squares / static_cast<double>(x.size())) / 2), -30.0, 30.0)));
}

Tensor Scaled(const Tensor& x, float factor) {
  if (factor == 1) return x;
  const semantics::Memory memory;
  const semantics::Array<float> elements = memory.Copy<float>(x);
  for (float& element : elements) element *= factor;
  Tensor scaled = memory.Cast(elements.tensor(), x.dtype());
  scaled.set_lod(x.lod());
  return scaled;
}

}  // namespace

Tensor DrawWeight(const Session& session, const Operation& parameter,
                  const semantics::Memory& memory) {
  const std::string_view name = parameter.given_name().value_or("");
  const Type type = parameter.result(0).type();
  try {
    if (!type.is_shaped()) throw Error("it is no tensor");
    semantics::Dims shape(type.dims().begin(), type.dims().end());
    std::ranges::replace(shape, kDynamic, 1);
    const semantics::Array<float> elements = memory.Unfilled<float>(shape);
    Draws draws(session.options().seed, name);
    FillWeight(elements, type.dtype(), DestinationsOf(parameter.result(0), session.specs()), draws);
    return memory.Cast(elements.tensor(), type.dtype());
  } catch (const Error& error) {
    throw Error(
        fmt::format("cannot seed the weight {}: {}", Quote(name), error.diagnostics()[0].message));
  }
}

void SeedWeights(Session& session) {
  const semantics::Memory memory(session.options().max_memory);
  absl::flat_hash_map<const Operation*, std::string> weight_of;
  Session::TensorsByName weights;
  for (const Operation* const parameter : session.parameters()) {
    const std::string name(parameter->given_name().value_or(""));
    const Tensor& weight = weights[name] = DrawWeight(session, *parameter, memory);
    const std::vector<Destination> uses = DestinationsOf(parameter->result(0), session.specs());
    if (IsFloat(weight.dtype()) && uses.size() == 1 && IsLinear(uses[0]))
      weight_of[uses[0].op] = name;
  }
  session.weights() = std::move(weights);
  if (weight_of.empty()) return;
  absl::flat_hash_map<const Operation*, float> factors;
  const Session::Observer calibrate = [&](const Operation& op,
                                          std::span<semantics::Datum> results) {
    if (!weight_of.contains(&op) || !IsFloat(results[0].tensor.dtype())) return;
    if (!factors.contains(&op)) factors[&op] = UnitFactor(results[0].tensor);
    results[0].tensor = Scaled(results[0].tensor, factors[&op]);
  };
  try {
    RunOnSeededFeeds(session, [&](std::span<const Tensor> inputs) {
      factors.clear();
      return session.Run(inputs, calibrate);
    });
  } catch (const Error&) {
    return;  // The model may still run on the caller's feeds. If not, that run says why.
  }
  for (const auto& [op, factor] : factors) {
    Tensor& weight = session.weights().at(weight_of.at(op));
    weight = Scaled(weight, factor);
  }
}

}  // namespace pir::model
