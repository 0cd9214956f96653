#include <vector>

#include <fmt/format.h>

#include "translate/forward/attributes.h"
#include "translate/forward/handlers.h"

namespace pir::forward {
namespace {

Attribute Needed(const Step& step, std::string_view name, AttrType type) {
  const legacy::Attr* const attr = step.op().FindAttr(name);
  if (attr == nullptr) throw Error(fmt::format("the attribute '{}' is missing", name));
  return Convert(step.context(), attr->Decode(), type, name);
}

Value ShapeOperand(const Step& step) {
  const auto sizes = step.op().Input("ShapeTensorList");
  if (!step.op().Input("ShapeTensor").empty()) return step.Tensor("ShapeTensor");
  if (sizes.empty())
    return step.emit().Constant(step.builder(), Needed(step, "shape", AttrType::kIntArray));
  const Value list = step.Combine(sizes);
  const Type first = list.type().elements()[0];
  std::vector<int64_t> dims(first.dims().begin(), first.dims().end());
  dims.insert(dims.begin(), std::ssize(sizes));
  return step.emit().Op(step.builder(), "pd_op.stack", {list},
                        Type::Tensor(step.context(), first.dtype(), dims),
                        {{"axis", Attribute::Int32(step.context(), 0)}});
}

Value ValueOperand(const Step& step) {
  if (!step.op().Input("ValueTensor").empty()) return step.Tensor("ValueTensor");
  return step.emit().Constant(step.builder(), Needed(step, "value", AttrType::kScalar));
}

// Paddle declares a new input of the program, named after the XShape variable.
Value StandInForInput(const Step& step) {
  Translator& translator = step.translator();
  const legacy::Name name = step.op().OnlyInput("XShape");
  const Type xshape = translator.TypeOf(name);
  if (xshape.dims().empty()) throw Error("the input 'XShape' must have rank 1 or more");
  const Value input =
      step.emit().Data(step.builder(), name.str(), xshape.dtype(), xshape.dims().subspan(1));
  const Value earlier = translator.scope().Find(name).value;
  Operation* const replaced = earlier.defining_op();
  const bool is_input = replaced != nullptr && (replaced->naming() == Naming::kData ||
                                                replaced->naming() == Naming::kFeed);
  if (is_input && replaced->parent() == input.block()) {
    // A second gradient finds the first one reading it, which Paddle does not survive.
    if (!earlier.use_empty()) {
      Operation& made = *input.defining_op();
      // If the two are alike the old one stays, or each gradient would move the uses of all before.
      if (made.op_name() == replaced->op_name() && made.attributes() == replaced->attributes() &&
          input.type() == earlier.type()) {
        replaced->set_location(made.location());
        made.Erase();
        return earlier;
      }
      made.MoveTo(*replaced->parent(), replaced);
    }
    earlier.ReplaceAllUsesWith(input);
    replaced->Erase();
  }
  translator.scope().Define(name, {input});
  return input;
}

}  // namespace

void TranslateFull(Step& step) {
  constexpr Device kPlaceTypes[] = {Device::kCPU, Device::kGPU, Device::kGPUPinned, Device::kXPU};
  const int64_t type =
      step.op().GetBool("force_cpu", false) ? 0 : step.op().GetInt("place_type", -1);
  const Device device =
      type >= 0 && type < std::ssize(kPlaceTypes) ? kPlaceTypes[type] : Device::kUndefined;
  step.SetAttribute("place", Attribute::Of(step.context(), Place{device}));
  step.Create();
}

void TranslateFullWithTensor(Step& step) {
  step.SliceInputs();
  // Releases differ in which comes first.
  while (!step.NextOperand().empty()) {
    step.AddOperand(step.NextOperand() == "shape" ? ShapeOperand(step) : ValueOperand(step));
  }
  step.Create();
}

void TranslateLookupTable(Step& step) {
  const Value rows = step.Create()->result(0);
  // Paddle takes the declared type, which is squeezed already, and drops an unknown size like a 1.
  std::vector<int64_t> dims(rows.type().dims().begin(), rows.type().dims().end());
  if (dims.size() >= 2 && (dims.end()[-2] == 1 || dims.end()[-2] == kDynamic))
    dims.erase(dims.end() - 2);
  constexpr int64_t kAxis[] = {-2};
  const Value axis = step.emit().Ints(step.builder(), kAxis);
  step.Redefine("Out", step.emit().WithXShape(step.builder(), "pd_op.squeeze", rows, axis, dims));
}

void TranslateRandint(Step& step) {
  const Type declared = step.translator().TypeOf(step.op().OnlyOutput("Out"));
  step.SetResultType(Type::Tensor(
      step.context(), Needed(step, "dtype", AttrType::kDataType).as_dtype(), declared.dims()));
  step.Create();
}

void TranslateRange(Step& step) {
  const Type start = step.translator().TypeOf(step.op().OnlyInput("Start"));
  step.SetAttribute("dtype", Attribute::Of(step.context(), start.dtype()));
  step.Create();
}

void TranslateRnn(Step& step) {
  step.ReadOperands("dropout_state_in");
  const auto state = step.op().Output("DropoutState");
  const Type type = state.empty() ? Type() : step.translator().TypeOf(state[0]);
  step.AddOperand(type ? step.emit().Zeros(step.builder(), type.dtype(), type.dims()) : Value());
  step.Create();
}

void TranslateXShapeGrad(Step& step) {
  if (step.NextOperand() == "xshape") {
    step.Create();
    return;
  }
  const Value x = step.op().Input("X").empty() ? StandInForInput(step) : step.Tensor("X");
  const Value gradient = step.Tensor("Out@GRAD");
  step.AddOperand(x);
  step.AddOperand(gradient);
  if (!step.NextOperand().empty() && !step.op().Input("AxesTensor").empty())
    step.AddOperand(step.Tensor("AxesTensor"));
  step.SetResultType(Type::Tensor(step.context(), gradient.type().dtype(), x.type().dims()));
  const Attribute stop[] = {Attribute::Bool(step.context(), true)};
  step.Create()->set_attribute("stop_gradient", Attribute::Array(step.context(), stop));
}

}  // namespace pir::forward
