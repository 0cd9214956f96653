#include "model/draft.h"

#include <algorithm>
#include <utility>

#include <pirkit/ir/builder.h>

#include "ir/core/structure.h"
#include "model/kept_legacy.h"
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
  std::vector<Diagnostic> warnings;
  std::optional<Program> retyped;
  // A .pdmodel keeps the declarations of Paddle's quantisers, which its loaders expect.
  if (format != Format::kLegacy) retyped = WithStoredDtypes(model);
  std::optional<Encoding> fitted;
  if (!options.runtime.empty())
    fitted = EncodeProgram(model, retyped ? *retyped : model.program, format, options);
  if (format == Format::kLegacy && (!fitted || TakesOwnFile(model, *fitted))) {
    if (std::optional<KeptLegacy> kept = KeepLegacy(model, UnusedWeights::kKeep, warnings))
      return KeptDraft(model, *std::move(kept));
  }
  Encoding encoding =
      fitted ? *std::move(fitted)
             : EncodeProgram(model, retyped ? *retyped : model.program, format, options);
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
