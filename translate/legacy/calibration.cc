#include "translate/legacy/calibration.h"

#include <algorithm>
#include <string_view>

namespace pir::legacy {
namespace {

constexpr std::string_view kCalibrationNames[] = {
    "out_threshold",     "weight_threshold",     "weight_scale",
    "quantization_type", "skip_quant",           "activation_bits",
    "weight_bits",       "quantize_weight_bits", "enable_int8",
};

// As in `Out0_threshold` and `Input_scale`. Slots start with a capital, and attributes do not.
bool IsMeasureOfSlot(std::string_view name) {
  return (name.ends_with("_threshold") || name.ends_with("_scale")) && name[0] >= 'A' &&
         name[0] <= 'Z';
}

}  // namespace

bool IsCalibration(const Attr& attr) {
  const std::string_view name = attr.name;
  // Paddle writes oneDNN's attributes into every model, with values that mean nothing.
  if (name.starts_with("Scale_")) {
    return std::ranges::any_of(attr.Decode().numbers, [](const Number& n) { return n.real != 1; });
  }
  if (name == "mkldnn_data_type") {
    return attr.kind == AttrKind::kString && attr.Decode().texts[0] == "int8";
  }
  return std::ranges::find(kCalibrationNames, name) != std::end(kCalibrationNames) ||
         IsMeasureOfSlot(name) || name.ends_with("_quant_scale");
}

bool HasCalibration(const Program& program) {
  return std::ranges::any_of(program.blocks, [](const Block& block) {
    return std::ranges::any_of(
        block.ops, [](const Op& op) { return std::ranges::any_of(op.attrs, IsCalibration); });
  });
}

}  // namespace pir::legacy
