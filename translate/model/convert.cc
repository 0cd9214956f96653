#include <utility>

#include <pirkit/translate/convert.h>

#include "translate/model/encode.h"

namespace pir {

std::vector<Diagnostic> Convert(const std::filesystem::path& input,
                                const std::filesystem::path& output,
                                const ConvertOptions& options) {
  const Format format = model::OutputFormat(output, options.load.target);
  LoadOptions loading = options.load;
  loading.find_weights = true;
  // Sizes are carried through the ops as the input has them, before any is rewritten.
  if (format == Format::kLegacy || !options.input_shapes.empty()) loading.target.reset();
  Model model = LoadModel(input, loading);
  if (!options.input_shapes.empty()) {
    try {
      SetInputShapes(model.program, options.input_shapes, loading.definitions.specs());
    } catch (const Error& error) {
      throw error.InFile(model.file.string());
    }
  }
  const std::vector<Diagnostic> saved = SaveModel(model, output,
                                                  {.target = options.load.target,
                                                   .keep_unknown = loading.keep_unknown,
                                                   .force = options.force,
                                                   .definitions = loading.definitions,
                                                   .progress = options.progress});
  model.notes.insert(model.notes.end(), saved.begin(), saved.end());
  return std::move(model.notes);
}

}  // namespace pir
