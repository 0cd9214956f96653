#include "model/run/legacy_meaning.h"

#include <algorithm>
#include <utility>

#include <pirkit/analysis/compare.h>
#include <pirkit/model/edit.h>

#include "model/origin.h"
#include "transform/releases/meaning.h"
#include "translate/forward/as_written.h"

namespace pir::model {
namespace {

bool UsesNumbers(const Edit& edit) {
  const auto is_number = [](std::string_view name) { return name.starts_with('%'); };
  return std::ranges::any_of(edit.inputs, is_number) ||
         std::ranges::any_of(edit.outputs, is_number) ||
         std::ranges::any_of(edit.renamings, is_number, &Renaming::from);
}

// A translation of the model's file, with the edits that the model has had since, and its shapes.
Model WithEditsOf(const Model& model, Translation translation) {
  Model replica{.program = std::move(translation.program),
                .format = Format::kLegacy,
                .param_map = std::move(translation.param_map),
                .file = model.file};
  auto origin = std::make_shared<detail::Origin>();
  origin->options = model.origin->options;
  replica.origin = std::move(origin);
  const auto fix_shapes = [&](std::vector<InputShape> shapes) {
    const std::vector<InputShape> own = PortsOf(replica.program).inputs;
    std::erase_if(shapes, [&](const InputShape& shape) {
      return std::ranges::any_of(own, [&](const InputShape& other) {
        return other.name == shape.name && other.dims == shape.dims;
      });
    });
    if (!shapes.empty()) SetInputShapes(replica.program, shapes, SpecsOf(model));
  };
  for (const Edit& edit : model.origin->edits) {
    fix_shapes(edit.earlier_shapes);
    fix_shapes(edit.shapes);
    if (!edit.renamings.empty()) Rename(replica, edit.renamings);
    if (!edit.outputs.empty()) replica = Extract(replica, edit.inputs, edit.outputs);
  }
  fix_shapes(PortsOf(model.program).inputs);
  return replica;
}

}  // namespace

ExactForm ExactFormOf(const Model& model, bool keep_numbers) {
  const Release own = model.program.release();
  if (!model.origin || !model.origin->legacy) return {own};
  const detail::Origin& origin = *model.origin;
  const TranslateOptions options{.target = origin.options.target.value_or(kDefaultRelease),
                                 .keep_unknown = origin.options.keep_unknown,
                                 .definitions = origin.options.definitions};
  if (origin.options.like_paddle || own != options.target) return {own};
  if (std::ranges::none_of(model.notes, forward::IsAboutRemedy)) return {transform::kLegacyMeaning};
  if (keep_numbers || std::ranges::any_of(origin.edits, UsesNumbers)) return {own};
  try {
    const bool has_other_changes =
        Compare(WithEditsOf(model, Translate(*origin.legacy, options)).program, model.program)
            .has_value();
    if (has_other_changes) return {own};
    return {transform::kLegacyMeaning,
            WithEditsOf(model, forward::TranslateAsWritten(*origin.legacy, options))};
  } catch (const Error&) {
    return {own};  // An edit that cannot be repeated leaves only the program as it is.
  }
}

}  // namespace pir::model
