#include "translate/forward/handlers.h"

namespace pir::forward {

void TranslateData(Step& step) {
  const legacy::Op& op = step.op();
  if (op.GetInt("place", 0) == static_cast<int64_t>(Device::kCustom)) {
    const Place place{Device::kCustom, static_cast<int32_t>(op.GetInt("place_device_id", 0)),
                      op.GetString("place_device_type")};
    step.SetAttribute("place", Attribute::Of(step.context(), place));
  }
  step.Create();
}

void TranslateFeed(Step& step) {
  step.SetAttribute("name", Attribute::String(step.context(), step.op().OnlyOutput("Out").str()));
  step.Create();
}

void TranslateFetch(Step& step) {
  Context& context = step.context();
  const legacy::Name name = step.op().OnlyInput("X");
  const Value value = step.translator().ReadData(name);
  const auto column = static_cast<int32_t>(step.op().GetInt("col", 0));
  // Its output is the holder of all results, which gets no value.
  step.builder().Create(
      step.spec().name, {value}, {value.type()},
      AttributeSet::Get(context, {{"col", Attribute::Int32(context, column)},
                                  {"name", Attribute::String(context, name.str())}}));
}

void TranslateShadowOutput(Step& step) {
  const legacy::Name name = step.op().OnlyInput("x");
  if (!step.translator().scope().Has(name)) return;
  step.AddOperand(step.translator().ReadData(name));
  step.SetAttribute("output_name", Attribute::String(step.context(), step.op().GetString("name")));
  step.Create();
}

}  // namespace pir::forward
