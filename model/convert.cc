#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <pirkit/model/convert.h>

#include "ir/base/strings.h"
#include "model/edit.h"
#include "model/runtimes.h"
#include "model/save.h"
#include "model/simplify.h"

namespace pir {
namespace {

bool IsCut(const ConvertOptions& options) {
  return !options.inputs.empty() || !options.outputs.empty();
}

Model LoadEdited(const std::filesystem::path& input, const LoadOptions& loading,
                 const ConvertOptions& options) {
  Model model = LoadModel(input, loading);
  if (IsCut(options)) model = Extract(model, options.inputs, options.outputs);
  if (!options.renamings.empty())
    std::ranges::move(Rename(model, options.renamings), std::back_inserter(model.notes));
  if (!options.input_shapes.empty()) {
    try {
      model::FixInputShapes(model, options.input_shapes, loading.definitions.specs());
    } catch (const Error& error) {
      throw error.InFile(model.file.string());
    }
  }
  return model;
}

}  // namespace

InputShape ParseInputShape(std::string_view text) {
  const auto refuse = [&] {
    throw Error(fmt::format("an input shape is written NAME=1,3,640,640, not {}", Quote(text)));
  };
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) refuse();
  InputShape shape{.name = std::string(text.substr(0, equals))};
  const std::string_view sizes = text.substr(equals + 1);
  for (size_t start = 0; !sizes.empty() && start <= sizes.size();) {
    const std::string_view piece = sizes.substr(start, sizes.find(',', start) - start);
    const std::optional<int64_t> size = ParseNumber<int64_t>(Trim(piece));
    if (size ? *size < kDynamic : Lowercase(Trim(piece)) != "any") refuse();
    shape.dims.push_back(size.value_or(kAnySize));
    start += piece.size() + 1;
  }
  return shape;
}

std::vector<Diagnostic> Convert(const std::filesystem::path& input,
                                const std::filesystem::path& output,
                                const ConvertOptions& options) {
  LoadOptions load = options.load;
  load.target = model::TargetFor(options.runtime, load.target, output, load.definitions.specs());
  LoadOptions loading = model::LoadOptionsFor(output, load);
  const bool is_edited =
      IsCut(options) || !options.renamings.empty() || !options.input_shapes.empty();
  const bool is_read_once = options.check && input == "-";
  // A legacy program that went by way of the default release would be rewritten twice. For a
  // runtime, saving must see the whole move, as it does for `info`.
  if (!is_edited && !is_read_once && options.runtime.empty() &&
      FormatOf(model::ResolveOutput(output, {}, load.target)) != Format::kLegacy)
    loading.target = load.target;
  const Model model = LoadEdited(input, loading, options);
  // A check needs what the input means, before any move to the target or freeing of sizes, and with
  // all corrections.
  std::optional<Model> unmoved;
  const bool frees = std::ranges::any_of(options.input_shapes, [](const InputShape& shape) {
    return std::ranges::count(shape.dims, kAnySize) > 0;
  });
  if (options.check && input != "-" && (loading.target || loading.like_paddle || frees)) {
    loading.target.reset();
    loading.like_paddle = false;
    ConvertOptions unfreed = options;
    for (InputShape& shape : unfreed.input_shapes)
      std::ranges::replace(shape.dims, kAnySize, kDynamic);
    unmoved = LoadEdited(input, loading, unfreed);
  }
  const Model& original = unmoved ? *unmoved : model;
  const SaveOptions saving{.target = load.target,
                           .keep_unknown = load.keep_unknown,
                           .force = options.force,
                           .definitions = load.definitions,
                           .progress = options.progress,
                           .workarounds = options.workarounds,
                           .runtime = options.runtime};
  model::Simplified simplified;
  if (options.simplify) simplified = model::SimplifyForSaving(model, output, saving);
  std::vector<Diagnostic> notes =
      model::SaveWithAllNotes(simplified.model ? *simplified.model : model, output, saving,
                              options.check ? &original : nullptr);
  std::ranges::move(simplified.report, std::back_inserter(notes));
  return notes;
}

}  // namespace pir
