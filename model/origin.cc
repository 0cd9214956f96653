#include "model/origin.h"

#include <algorithm>
#include <utility>

#include "ir/core/ports.h"

namespace pir::model {

Ports PortsOf(const Program& program) {
  const auto port = [](const Operation* op, Value value) {
    const std::span<const int64_t> dims =
        value.type() ? value.type().dims() : std::span<const int64_t>();
    return InputShape{std::string(op->given_name().value_or("")), {dims.begin(), dims.end()}};
  };
  Ports ports;
  for (const Operation* op : Inputs(program)) ports.inputs.push_back(port(op, op->result(0)));
  for (const Operation* op : Outputs(program)) ports.outputs.push_back(port(op, op->operand(0)));
  return ports;
}

std::vector<InputShape> FreedAxes(std::span<const InputShape> before,
                                  std::span<const InputShape> after) {
  std::vector<InputShape> freed;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    InputShape shape = before[i];
    if (shape.name != after[i].name || shape.dims.size() != after[i].dims.size()) continue;
    for (size_t axis = 0; axis < shape.dims.size(); ++axis) {
      if (shape.dims[axis] >= 0 && after[i].dims[axis] < 0) shape.dims[axis] = kAnySize;
    }
    if (shape.dims != before[i].dims) freed.push_back(std::move(shape));
  }
  return freed;
}

bool HasOwnFile(const Model& model) { return model.origin && model.origin->legacy; }

const SpecTable& SpecsOf(const Model& model) {
  return model.origin != nullptr ? model.origin->options.definitions.specs() : SpecTable::Builtin();
}

std::shared_ptr<const detail::Origin> OriginAfter(const Model& model, Edit edit) {
  if (!HasOwnFile(model)) return model.origin;
  auto origin = std::make_shared<detail::Origin>(*model.origin);
  edit.earlier_shapes = PortsOf(model.program).inputs;
  origin->edits.push_back(std::move(edit));
  return origin;
}

}  // namespace pir::model
