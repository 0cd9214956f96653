#include <memory>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>
#include <pirkit/transform/retarget.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/files.h"
#include "model/identify.h"
#include "model/origin.h"
#include "model/output_set.h"
#include "model/source_files.h"
#include "model/weights.h"
#include "translate/legacy/wire.h"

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

model::SharedBytes Share(std::string bytes) {
  struct Owner {
    std::string bytes;
    std::string_view view;
  };
  const auto owner = std::make_shared<Owner>();
  owner->bytes = std::move(bytes);
  owner->view = owner->bytes;
  return {owner, &owner->view};
}

// `owned` holds `bytes`, or is null if they must be copied to be kept.
Model ReadModel(std::string_view bytes, model::SharedBytes owned, const LoadOptions& options,
                std::string_view file) try {
  const Format format = model::IdentifyProgram(bytes);
  Model loaded =
      format == Format::kLegacy ? ReadLegacy(bytes, options) : ReadPir(bytes, format, options);
  loaded.file = file;
  for (Diagnostic& note : loaded.notes) note.file = file;
  auto origin = std::make_shared<detail::Origin>();
  if (options.find_weights) origin->ports = model::PortsOf(loaded.program);
  origin->options = options;
  origin->options.find_weights = false;
  origin->is_plain_text = format == Format::kText && RecognizeText(bytes) == TextForm::kPlain;
  if (format == Format::kLegacy) {
    origin->legacy = owned ? std::move(owned) : Share(std::string(bytes));
    origin->note_count = loaded.notes.size();
  }
  loaded.origin = std::move(origin);
  return loaded;
} catch (const Error& error) {
  throw error.InFile(file);
}

void AttachWeights(Model& model, fs::path source) {
  model.weights.source = std::move(source);
  if (model.weights.source.empty()) return;
  model.weights.files = std::make_shared<detail::SourceFiles>(model);
}

Model LoadBytes(std::string_view bytes, const model::SharedBytes& owned, const LoadOptions& options,
                std::string_view file) {
  Model loaded = ReadModel(bytes, owned, options, file);
  if (options.find_weights) AttachWeights(loaded, options.params);
  return loaded;
}

// Gigabytes of weights or of an archive are refused without being read.
void RefuseForeign(const model::InputFile& file) try {
  const std::string head = file.Read(0, model::kHeadBytes);
  if (!head.starts_with(model::kUnfinishedSave)) model::IdentifyProgram(head);
} catch (const Error& error) {
  throw error.InFile(file.path().string());
}

Model LoadFile(const fs::path& file, const LoadOptions& options) {
  std::string bytes = ReadFile(file);
  if (bytes.starts_with(model::kUnfinishedSave) && model::StampOf(file)) {
    // Unless its process has died, that save holds the lock.
    const os::FolderLock wait({FolderOf(os::FollowLinks(file))}, os::FolderLock::Use::kReading);
    bytes = ReadFile(file);
  }
  const model::SharedBytes owned = Share(std::move(bytes));
  Model loaded = ReadModel(*owned, owned, options, DisplayName(file));
  if (!options.find_weights) return loaded;
  const bool is_named = !options.params.empty() || file == "-";
  AttachWeights(loaded,
                is_named ? options.params : model::FindWeights(file, loaded.weights.tensors));
  return loaded;
}

// A save replaces the program before it touches the weights. So the two belong together if the
// program is still there once the weights are held.
Model LoadWhole(const fs::path& file, const LoadOptions& options) {
  constexpr int kAttempts = 16;
  if (file == "-" || !model::StampOf(file)) return LoadFile(file, options);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const model::InputFile program(file);
    RefuseForeign(program);
    Model loaded = LoadFile(file, options);
    if (model::StampOf(file) == program.stamp()) return loaded;
  }
  throw Error("the file keeps changing while it is read", {}, file.string());
}

}  // namespace

std::string_view Name(Format format) {
  constexpr std::string_view kNames[] = {"pdmodel", "json", "pir"};
  return kNames[static_cast<size_t>(format)];
}

std::optional<Format> FormatOf(const fs::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  for (const Format format : {Format::kLegacy, Format::kJson, Format::kText}) {
    if (!extension.empty() && extension.substr(1) == Name(format)) return format;
  }
  return std::nullopt;
}

Model LoadModelFromBytes(std::string_view bytes, const LoadOptions& options,
                         std::string_view file) {
  return LoadBytes(bytes, nullptr, options, file);
}

Model model::LoadShared(const SharedBytes& bytes, const LoadOptions& options) {
  return LoadBytes(*bytes, bytes, options, {});
}

Model LoadModel(const fs::path& path, const LoadOptions& options) {
  std::error_code ignored;
  const bool is_folder = path != "-" && fs::is_directory(path, ignored);
  Model loaded = LoadWhole(path == "-" ? path : model::FindProgram(path), options);
  if (is_folder) loaded.folder = path;
  return loaded;
}

}  // namespace pir
