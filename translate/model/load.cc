#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/model.h>
#include <pirkit/translate/retarget.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "translate/legacy/wire.h"
#include "translate/model/files.h"
#include "translate/model/identify.h"
#include "translate/model/weights.h"

namespace pir {
namespace {

namespace fs = std::filesystem;

Model ReadLegacy(std::string_view bytes, const LoadOptions& options) {
  Translation translation = Translate(bytes, {.target = options.target.value_or(kDefaultRelease),
                                              .keep_unknown = options.keep_unknown,
                                              .like_paddle = options.like_paddle,
                                              .definitions = options.definitions});
  Model loaded{.program = std::move(translation.program),
               .format = Format::kLegacy,
               .param_map = std::move(translation.param_map),
               .notes = std::move(translation.notes)};
  // The file also covers variables that no op reads, which the translation lacks.
  if (options.find_weights) loaded.weights.tensors = model::ExpectedWeights(legacy::Read(bytes));
  return loaded;
}

Model ReadPir(std::string_view bytes, Format format, const LoadOptions& options) {
  if (format == Format::kText && RecognizeText(bytes) == TextForm::kNotText) {
    throw Error(
        fmt::format("this is no program: not a .pdmodel, PIR JSON or PIR text; it starts {}",
                    Quote(Trim(StripBom(bytes)).substr(0, 40))));
  }
  Model loaded{.program = format == Format::kJson
                              ? ReadJson(bytes)
                              : Parse(bytes, {.specs = &options.definitions.specs()}),
               .format = format};
  if (options.find_weights) loaded.weights.tensors = model::ExpectedWeights(loaded.program);
  if (options.target) {
    loaded.notes =
        Retarget(loaded.program, *options.target,
                 {.keep_unknown = options.keep_unknown, .specs = &options.definitions.specs()});
  }
  return loaded;
}

}  // namespace

std::string_view Name(Format format) {
  constexpr std::string_view kNames[] = {"pdmodel", "json", "pir"};
  return kNames[static_cast<size_t>(format)];
}

std::optional<Format> FormatOf(const fs::path& path) {
  const std::string extension = model::Lowercase(path.extension().string());
  for (const Format format : {Format::kLegacy, Format::kJson, Format::kText}) {
    if (!extension.empty() && extension.substr(1) == Name(format)) return format;
  }
  return std::nullopt;
}

Model LoadModelFromBytes(std::string_view bytes, const LoadOptions& options,
                         std::string_view file) {
  try {
    const Format format = model::IdentifyProgram(bytes);
    Model loaded =
        format == Format::kLegacy ? ReadLegacy(bytes, options) : ReadPir(bytes, format, options);
    loaded.file = file;
    if (options.find_weights) loaded.weights.source = options.params;
    for (Diagnostic& note : loaded.notes) note.file = file;
    return loaded;
  } catch (const Error& error) {
    throw error.InFile(file);
  }
}

Model LoadModel(const fs::path& path, const LoadOptions& options) {
  if (path == "-") return LoadModelFromBytes(ReadFile(path), options, DisplayName(path));
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  const fs::path file = is_folder ? model::FindProgram(path) : path;
  if (fs::is_regular_file(file, ignored)) {
    // Gigabytes of weights or of an archive are refused without being read.
    try {
      model::IdentifyProgram(model::InputFile(file).Read(0, model::kHeadBytes));
    } catch (const Error& error) {
      throw error.InFile(file.string());
    }
  }
  Model loaded = LoadModelFromBytes(ReadFile(file), options, file.string());
  if (is_folder) loaded.folder = path;
  if (options.find_weights && options.params.empty()) {
    loaded.weights.source = model::FindWeights(file, loaded.weights.tensors);
  }
  return loaded;
}

}  // namespace pir
