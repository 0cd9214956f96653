#include "model/source_files.h"

#include <utility>

#include "model/files.h"
#include "model/variable_info.h"
#include "model/weights.h"

namespace pir {
namespace {

[[noreturn]] void ThrowChanged(const std::filesystem::path& path) {
  throw Error("the file has changed since the model was loaded; load the model again", {},
              path.string());
}

// A quantiser leaves its ops in a program, or else weights that no op reads.
bool MayHaveScales(const Model& loaded) {
  bool has_quantiser = false;
  loaded.program.block()->Walk([&](const Operation& op) {
    has_quantiser = has_quantiser || op.name().find("quantize") != std::string_view::npos ||
                    op.name().find("abs_max") != std::string_view::npos;
  });
  return has_quantiser ||
         model::ExpectedWeights(loaded.program).size() < loaded.weights.tensors.size();
}

}  // namespace

namespace detail {

SourceFiles::SourceFiles(const Model& loaded) {
  const Weights& weights = loaded.weights;
  if (!model::StampOf(weights.source)) {
    for (const Weight& tensor : weights.tensors) {
      const std::filesystem::path path = weights.source / tensor.stored_name;
      if (const auto stamp = model::StampOf(path)) entries_[path] = {*stamp};
    }
    return;
  }
  try {
    auto file = std::make_shared<const model::InputFile>(weights.source);
    // A process that keeps thousands of models must not run out of descriptors for their sake.
    entries_[weights.source] = {file->stamp(), file->file().CanBeSpared() ? file : nullptr};
    const bool is_by_name =
        model::IdentifyWeights(file->Read(0, model::kHeadBytes)) != model::WeightsForm::kPaddle;
    may_have_scales_ = is_by_name && MayHaveScales(loaded);
    // Such weights stand in for the program's own, whose info describes them too.
    const std::filesystem::path info = model::InfoPathOf(
        is_by_name ? std::filesystem::path(loaded.file).replace_extension(model::kWeightsExtension)
                   : weights.source);
    if (model::StampOf(info)) info_ = model::InputFile(info).Read(0, model::kMostInfoBytes);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): only a use of the weights fails.
  }
}

std::shared_ptr<const model::InputFile> SourceFiles::Open(const std::filesystem::path& path) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(path);
  const bool is_known = entry != entries_.end();
  auto file = is_known && entry->second.held ? entry->second.held
                                             : std::make_shared<const model::InputFile>(path);
  if (is_known && (file->stamp() != entry->second.stamp || file->HasChanged())) ThrowChanged(path);
  return file;
}

void SourceFiles::Hold(const std::filesystem::path& path) {
  auto file = Open(path);
  const std::scoped_lock lock(mutex_);
  entries_[path] = {file->stamp(), file};
}

}  // namespace detail

namespace model {

std::shared_ptr<const InputFile> OpenSource(const Weights& weights,
                                            const std::filesystem::path& path) {
  return weights.files ? weights.files->Open(path) : std::make_shared<const InputFile>(path);
}

void RefuseChanged(const InputFile& file) {
  if (file.HasChanged()) ThrowChanged(file.path());
}

}  // namespace model
}  // namespace pir
