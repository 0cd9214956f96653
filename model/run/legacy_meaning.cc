#include "model/run/legacy_meaning.h"

#include <algorithm>
#include <functional>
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

// None unless the model is a legacy one whose translation keeps its meaning.
std::optional<TranslateOptions> OptionsOfTranslation(const Model& model) {
  if (!HasOwnFile(model)) return std::nullopt;
  const LoadOptions& loading = model.origin->options;
  const Release target = loading.target.value_or(kDefaultRelease);
  if (loading.like_paddle || model.program.release() != target) return std::nullopt;
  return TranslateOptions{
      .target = target, .keep_unknown = loading.keep_unknown, .definitions = loading.definitions};
}

bool HasRemedies(const Model& model) {
  return std::ranges::any_of(model.notes, forward::IsAboutRemedy);
}

// Whether the model's edits can be made on another translation, and are all that has changed it.
bool CanBeRepeated(const Model& model, const TranslateOptions& options) {
  return std::ranges::none_of(model.origin->edits, UsesNumbers) &&
         !Compare(WithEditsOf(model, Translate(*model.origin->legacy, options)).program,
                  model.program);
}

}  // namespace

ExactForm ExactFormOf(const Model& model, bool keep_numbers) {
  const Release own = model.program.release();
  const std::optional<TranslateOptions> options = OptionsOfTranslation(model);
  if (!options) return {own};
  if (!HasRemedies(model)) return {transform::kLegacyMeaning};
  try {
    if (keep_numbers || !CanBeRepeated(model, *options)) return {own};
    return {transform::kLegacyMeaning,
            WithEditsOf(model, forward::TranslateAsWritten(*model.origin->legacy, *options))};
  } catch (const Error&) {
    return {own};  // An edit that cannot be repeated leaves only the program as it is.
  }
}

std::optional<Model> TranslatedFor(const Model& model, Release release) try {
  std::optional<TranslateOptions> options = OptionsOfTranslation(model);
  if (!options || options->target == release || !HasRemedies(model) ||
      !CanBeRepeated(model, *options))
    return std::nullopt;
  options->target = release;
  Translation translation = Translate(*model.origin->legacy, *options);
  std::vector<Diagnostic> notes = std::exchange(translation.notes, {});
  std::erase_if(notes, std::not_fn(forward::IsAboutRemedy));
  Model anew = WithEditsOf(model, std::move(translation));
  anew.notes = std::move(notes);
  anew.weights = model.weights;
  return anew;
} catch (const Error&) {
  return std::nullopt;  // That release lacks an op, or an edit cannot be repeated.
}

}  // namespace pir::model
