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
  if (format == Format::kLegacy) loading.target.reset();
  Model model = LoadModel(input, loading);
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
