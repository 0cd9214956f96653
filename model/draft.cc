#include "model/draft.h"

#include <algorithm>
#include <utility>

#include <pirkit/ir/builder.h>

#include "ir/core/structure.h"
#include "model/kept_legacy.h"
#include "model/run/legacy_meaning.h"
#include "model/runtimes.h"
#include "model/stored_types.h"

namespace pir::model {
namespace {

Draft Planned(const Model& model, Draft draft) {
  for (Diagnostic& note : draft.encoding.notes) note.file = model.file.string();
  if (HasWeights(draft.weights)) draft.plan = PlanWeights(draft.weights, draft.encoding.weights);
  return draft;
}

Encoding EncodeProgram(const Model& model, const Program& program, Format format,
                       SaveOptions options) try {
  // A translation is for the release that it was made for.
  if (model.format == Format::kLegacy && !options.target) options.target = program.release();
  if (options.runtime.empty()) return Encode(program, format, options);
  return EncodeFor(*FindProfile(options.runtime, options.definitions.specs()), program, options);
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

Draft KeptDraft(const Model& model, KeptLegacy kept) {
  return Planned(
      model,
      {.encoding = std::move(kept.encoding), .weights = std::move(kept.weights), .is_kept = true});
}

Encoding EncodeModel(const Model& model, Format format, const SaveOptions& options) {
  // A .pdmodel keeps the declarations of Paddle's quantisers, which its loaders expect.
  const std::optional<Program> retyped =
      format == Format::kLegacy ? std::nullopt : WithStoredDtypes(model);
  return EncodeProgram(model, retyped ? *retyped : model.program, format, options);
}

Draft DraftForRuntime(const Model& model, Format format, const SaveOptions& options) {
  const std::optional<Model> anew =
      options.target ? TranslatedFor(model, *options.target) : std::nullopt;
  Encoding fitted = EncodeModel(anew ? *anew : model, format, options);
  std::vector<Diagnostic> notes = anew ? anew->notes : std::vector<Diagnostic>();
  if (format == Format::kLegacy) {
    if (std::optional<KeptLegacy> kept = KeepCalibration(model, fitted, notes))
      return KeptDraft(model, *std::move(kept));
  }
  fitted.notes.insert(fitted.notes.begin(), notes.begin(), notes.end());
  return Planned(model, {.encoding = std::move(fitted),
                         .weights = model.weights,
                         .is_translated_anew = anew.has_value()});
}

}  // namespace

void AddParameter(Program& program, const Weight& weight) {
  Context& context = program.context();
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"parameter_name", Attribute::String(context, weight.name)}});
  Builder(*program.block(), program.block()->first())
      .Create(structure::kParameter, {}, {Type::Tensor(context, weight.dtype, weight.dims)},
              attributes);
}

Draft MakeDraft(const Model& model, Format format, const SaveOptions& options) {
  if (!options.runtime.empty()) return DraftForRuntime(model, format, options);
  std::vector<Diagnostic> warnings;
  if (format == Format::kLegacy) {
    if (std::optional<KeptLegacy> kept = KeepLegacy(model, UnusedWeights::kKeep, warnings))
      return KeptDraft(model, *std::move(kept));
  }
  Encoding encoding = EncodeModel(model, format, options);
  encoding.notes.insert(encoding.notes.begin(), warnings.begin(), warnings.end());
  return Planned(model, {std::move(encoding), model.weights});
}

std::optional<Draft> MakeDraftForSharing(const Model& model, Format format,
                                         const SaveOptions& options) {
  std::vector<Diagnostic> ignored;
  const bool is_legacy = format == Format::kLegacy;
  if (is_legacy && !options.runtime.empty()) return std::nullopt;
  std::optional<KeptLegacy> kept =
      KeepLegacy(model, is_legacy ? UnusedWeights::kDrop : UnusedWeights::kKeep, ignored);
  if (!kept) return std::nullopt;
  if (is_legacy) return KeptDraft(model, *std::move(kept));

  std::optional<Program> retyped = WithStoredDtypes(model);
  Program program = retyped ? *std::move(retyped) : model.program.Clone();
  const std::vector<Weight> used = ExpectedWeights(program);
  if (used.size() == kept->encoding.weights.size()) return std::nullopt;
  for (const Weight& weight : kept->encoding.weights) {
    if (!std::ranges::binary_search(used, weight.name, {}, &Weight::name))
      AddParameter(program, weight);
  }
  return Planned(model, {EncodeProgram(model, program, format, options), std::move(kept->weights)});
}

}  // namespace pir::model
