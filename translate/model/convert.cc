#include <utility>

#include <fmt/format.h>
#include <pirkit/translate/convert.h>

#include "ir/base/strings.h"
#include "translate/model/encode.h"

namespace pir {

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
    if (!size || *size < kDynamic) refuse();
    shape.dims.push_back(*size);
    start += piece.size() + 1;
  }
  return shape;
}

std::vector<Diagnostic> Convert(const std::filesystem::path& input,
                                const std::filesystem::path& output,
                                const ConvertOptions& options) {
  model::OutputFormat(output, options.load.target);
  LoadOptions loading = options.load;
  loading.find_weights = true;
  // Sizes are carried through the ops as the input has them, and saving does all retargeting.
  loading.target.reset();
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
                                                   .progress = options.progress,
                                                   .workarounds = options.workarounds});
  model.notes.insert(model.notes.end(), saved.begin(), saved.end());
  return std::move(model.notes);
}

}  // namespace pir
