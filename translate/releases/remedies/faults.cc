// Faults of a release that hit its own exports too, and the ways round them.
#include <algorithm>
#include <cmath>

#include <pirkit/ir/diagnostic.h>

#include "translate/releases/remedies/remedy.h"

namespace pir::releases {
namespace {

Results Dequantise(Expansion& e, const Facts& /*facts*/) {
  const Value x = e.Input("x");
  if (e.Get("only_observer").as_bool()) return {e.Map("assign", {x})};
  const Value scale = e.Input("scale");
  const Value real = e.Cast(x, Dtype(scale));
  const int64_t axis = e.Get("quant_axis").as_int();
  std::vector<int64_t> shape(static_cast<size_t>(Rank(x)), 1);
  if (axis >= 0) shape[AxisOf(x, axis)] = kDynamic;
  const Value product = e.Map("multiply", {real, Reshaped(e, scale, shape)});
  const double range = std::exp2(e.Get("bit_length").as_double() - 1) - 1;
  return {e.Map("divide", {product, e.Number(range, Dtype(scale))})};
}

Value Repeated(Expansion& e, Value x, size_t axis, int64_t count) {
  std::vector<int64_t> dims(x.type().dims().begin(), x.type().dims().end());
  dims[axis] = dims[axis] < 0 || dims[axis] > INT32_MAX ? kDynamic : dims[axis] * count;
  return e.Emit("repeat_interleave", {x}, Type::Tensor(e.context(), Dtype(x), dims),
                {{"repeats", Attribute::Int64(e.context(), count)},
                 {"axis", Attribute::Int64(e.context(), static_cast<int64_t>(axis))}});
}

// Whether each pixel is repeated a whole number of times. Up to this, the kernel's rounding agrees.
bool IsRepetition(Expansion& e) {
  constexpr double kMostRepeats = 8;
  const auto scales = e.Get("scale").as_array();
  const auto is_whole = [](Attribute scale) {
    return scale.as_double() >= 1 && scale.as_double() <= kMostRepeats &&
           scale.as_double() == std::trunc(scale.as_double());
  };
  return e.plain_name() == "nearest_interp" && !e.Get("align_corners").as_bool() &&
         !e.Optional("out_size").type() && !e.Optional("size_tensor").type() &&
         !e.Optional("scale_tensor").type() && !scales.empty() &&
         std::ssize(scales) + 2 == Rank(e.Input("x")) && std::ranges::all_of(scales, is_whole);
}

Results ResizeWithoutOneDnn(Expansion& e, const Facts& /*facts*/) {
  Value x = e.Input("x");
  if (Dtype(x) != DataType::kFloat32) return {};
  // oneDNN has no kernel for float64, so the predictor takes the plain one.
  if (!IsRepetition(e)) return Widened(e, DataType::kFloat32, DataType::kFloat64);
  const auto scales = e.Get("scale").as_array();
  const size_t first = e.Get("data_format").as_string().ends_with('C') ? 1 : 2;
  // The last axis goes first, since it is copied element by element.
  for (size_t i = scales.size(); i-- > 0;)
    x = Repeated(e, x, first + i, static_cast<int64_t>(scales[i].as_double()));
  return {x};
}

constexpr Remedy kFaultRemedies[] = {
    {"dequantise", Quirk::kQuantisesInstead, Side::kFault,
     "rewritten as arithmetic, since Paddle 3's op quantises instead", Dequantise,
     "on the CPU it quantises instead, so that every result is wrong"},
    {"resize", Quirk::kOneDnnRejectsScale, Side::kFault,
     "kept from oneDNN, which fails on it in this release; --no-workarounds leaves it",
     ResizeWithoutOneDnn,
     "the predictor fails on it for every input, unless Config.disable_mkldnn() is called"},
    {"round-in-predictor", Quirk::kOneDnnHalvesToEven, Side::kFault,
     "rewritten as floor and comparisons, since oneDNN rounds halves to even",
     [](Expansion& e, const Facts&) {
       return Dtype(e.Input("x")) == DataType::kFloat32 ? Results{Round(e, RoundHalfAway)}
                                                        : Results();
     },
     "the predictor rounds halves to even, unless Config.disable_mkldnn() is called"},
};

}  // namespace

std::span<const Remedy> FaultRemedies() { return kFaultRemedies; }

}  // namespace pir::releases
