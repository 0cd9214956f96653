#include "model/edit.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <pirkit/analysis/extract.h>

#include "model/origin.h"
#include "model/weights.h"

namespace pir {
namespace {

void RenameWeights(Weights& weights, std::span<const Renaming> parameters) {
  absl::flat_hash_map<std::string_view, std::string_view> new_names;
  // A weight that no parameter reads may hold a name that is now given away.
  for (const auto& [from, to] : parameters) new_names[to] = "";
  for (const auto& [from, to] : parameters) new_names[from] = to;
  for (Weight& weight : weights.tensors) {
    if (const auto found = new_names.find(weight.name); found != new_names.end()) {
      weight.name = found->second;
    }
  }
  for (auto& [name, tensor] : std::exchange(weights.in_memory, {})) {
    const auto found = new_names.find(name);
    weights.in_memory.emplace(found == new_names.end() ? name : found->second, std::move(tensor));
  }
}

// A variable that starts as an input or a parameter goes by the name that this has now.
ParamMap RenameVariables(const ParamMap& map, Context& context) {
  ParamMap renamed;
  for (const auto& [name, values] : map.entries()) {
    const Operation* const first = values.empty() ? nullptr : values[0].defining_op();
    renamed.Add(context, first != nullptr ? first->given_name().value_or(name) : name, values);
  }
  return renamed;
}

}  // namespace

NameTable NamesOf(const Model& model) {
  NameTable table(model.program);
  for (const auto& [name, values] : model.param_map.entries()) table.AddVariable(name, values);
  return table;
}

RenameResult model::RenameInModel(Model& model, std::span<const Renaming> renamings) {
  auto origin = OriginAfter(model, {.renamings = {renamings.begin(), renamings.end()}});
  RenameResult result = Rename(model.program, NamesOf(model), renamings);
  std::vector<Renaming> stored = result.parameters;
  for (const Renaming& input : result.inputs) {
    const std::span<Operation* const> ops = model.program.block()->OpsNamed(input.to);
    if (std::ranges::any_of(ops, [](const Operation* op) { return IsStored(*op); }))
      stored.push_back(input);
  }
  RenameWeights(model.weights, stored);
  model.param_map = RenameVariables(model.param_map, model.program.context());
  model.origin = std::move(origin);
  return result;
}

void model::FixInputShapes(Model& model, std::span<const InputShape> shapes,
                           const SpecTable& specs) {
  auto origin = OriginAfter(model, {.shapes = {shapes.begin(), shapes.end()}});
  SetInputShapes(model.program, shapes, specs);
  model.origin = std::move(origin);
}

std::vector<Diagnostic> Rename(Model& model, std::span<const Renaming> renamings) try {
  return model::RenameInModel(model, renamings).notes;
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

Model Extract(const Model& model, std::span<const std::string> inputs,
              std::span<const std::string> outputs) try {
  Extraction extraction = Extract(NamesOf(model), inputs, outputs, model::SpecsOf(model));
  extraction.warnings.insert(extraction.warnings.begin(), model.notes.begin(), model.notes.end());
  return {.program = std::move(extraction.program),
          .format = model.format,
          .weights = model.weights,
          .notes = std::move(extraction.warnings),
          .file = model.file,
          .folder = model.folder,
          .origin = model::OriginAfter(model, {.inputs = {inputs.begin(), inputs.end()},
                                               .outputs = {outputs.begin(), outputs.end()}})};
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

}  // namespace pir
