#include "model/declared_shapes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/base/hash.h"
#include "ir/core/ports.h"
#include "model/origin.h"
#include "transform/shapes/free_sizes.h"

namespace pir::model {
namespace {

using DimList = std::vector<int64_t>;

DimList DimsOf(Type type) { return {type.dims().begin(), type.dims().end()}; }

// The sizes on which all of a variable's values agree. None if they differ in rank.
std::optional<DimList> CommonDims(std::span<const Value> values) {
  std::optional<DimList> common;
  for (const Value value : values) {
    if (!value.type().is(TypeKind::kTensor)) continue;
    const DimList dims = DimsOf(value.type());
    if (!common) common = dims;
    if (common->size() != dims.size()) return std::nullopt;
    for (size_t i = 0; i < dims.size(); ++i) {
      if ((*common)[i] != dims[i]) (*common)[i] = kDynamic;
    }
  }
  return common;
}

// A loop may give them other shapes on its way, which the top block does not show.
legacy::NameSet WrittenInSubBlocks(legacy::Document& document) {
  legacy::NameSet names;
  for (int index = 1; index < document.program().blocks_size(); ++index) {
    for (legacy::wire::Op& op : *document.program().mutable_blocks(index)->mutable_ops()) {
      legacy::ForEachName(op, [&](const std::string& name, bool is_written) {
        if (is_written) names.insert(name);
      });
    }
  }
  return names;
}

void DeclareInputShapes(legacy::Document& document, const Program& program,
                        std::span<const InputShape> shapes) {
  for (const Operation* input : Inputs(program)) {
    const std::string_view name = input->given_name().value_or("");
    if (std::ranges::find(shapes, name, &InputShape::name) == shapes.end()) continue;
    const DimList dims = DimsOf(input->result(0).type());
    legacy::SetDims(document.Variable(name), dims);
    for (legacy::wire::Op& op : *document.top().mutable_ops()) {
      if (op.type() != "data" || legacy::FirstOutput(op) != name) continue;
      legacy::SetAttribute(op, "shape", legacy::AttrValue::Ints(dims, legacy::AttrKind::kLongs));
    }
  }
}

// False unless each constant is an attribute of its legacy op, which then gets the new one.
bool MendAttributes(legacy::Document& document, const transform::Mending& mending) {
  if (mending.has_new_ops) return false;
  for (const auto& [op, setting, old, integers] : mending.constants) {
    const Location place = op->location();
    if (place.kind() != Location::Kind::kLegacy || place.block() != 0 || old == nullptr ||
        old->location() != place || std::cmp_greater_equal(place.op(), document.top().ops_size())) {
      return false;
    }
    legacy::wire::Op& written = *document.top().mutable_ops(static_cast<int>(place.op()));
    if (legacy::FindAttribute(written, setting) == nullptr) return false;
    legacy::SetAttribute(written, setting,
                         legacy::AttrValue::Ints(integers, legacy::AttrKind::kInts));
  }
  return true;
}

}  // namespace

bool DeclareShapes(legacy::Document& document, std::span<const InputShape> shapes,
                   const LoadOptions& options) {
  Model model = LoadModelFromBytes(document.Write(), options);
  std::vector<std::optional<DimList>> before;
  for (const auto& [name, values] : model.param_map.entries()) before.push_back(CommonDims(values));
  const std::vector<InputShape> old_inputs = PortsOf(model.program).inputs;
  const transform::Mending mending =
      transform::SetAndFreeInputShapes(model.program, shapes, options.definitions.specs());
  // The declarations of a sub-block would keep the old sizes.
  if (document.program().blocks_size() > 1 &&
      !FreedAxes(old_inputs, PortsOf(model.program).inputs).empty())
    return false;
  if (!MendAttributes(document, mending)) return false;

  const legacy::NameSet unsteady = WrittenInSubBlocks(document);
  TextMap<legacy::wire::Variable*> declarations;
  for (legacy::wire::Variable& variable : *document.top().mutable_variables()) {
    declarations[variable.name()] = &variable;
  }
  for (size_t i = 0; i < before.size(); ++i) {
    const auto& [name, values] = model.param_map.entries()[i];
    const std::optional<DimList> after = CommonDims(values);
    const auto found = declarations.find(name);
    if (!after || after == before[i] || found == declarations.end() || unsteady.contains(name)) {
      continue;
    }
    // Where a correction has changed the type, PIR does not speak for the declaration.
    legacy::wire::Variable& variable = *found->second;
    if (before[i] && !variable.persistable() &&
        std::ranges::equal(variable.type().dense().tensor().dims(), *before[i])) {
      legacy::SetDims(variable, *after);
    }
  }
  DeclareInputShapes(document, model.program, shapes);
  return true;
}

}  // namespace pir::model
