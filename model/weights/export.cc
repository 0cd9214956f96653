#include "model/weights/export.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <pirkit/model/weights.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/files.h"
#include "model/new_folders.h"
#include "model/npy.h"
#include "model/weights.h"
#include "model/weights/npz_weights.h"
#include "model/weights/safetensors.h"
#include "model/weights/weight_reader.h"

namespace pir {
namespace model {
namespace {

std::vector<NamedRecord> StoredWeights(const Model& model) {
  const WeightReader reader(model.weights);
  std::vector<NamedRecord> tensors;
  for (const Weight& weight : DeclaredWeights(model))
    tensors.push_back({weight.name, reader.At(weight.name)});
  return tensors;
}

// What the file does not show as the model has it.
std::vector<Diagnostic> NotesOnExport(std::span<const NamedRecord> tensors, WeightsForm form) {
  std::vector<Diagnostic> notes;
  std::map<DataType, std::string_view> disguised;
  for (const auto& [name, record] : tensors) {
    if (form == WeightsForm::kNpz && NumpyDtype(record.dtype) != record.dtype)
      disguised.emplace(record.dtype, name);
    if (!record.has_lod) continue;
    notes.push_back({.severity = Severity::kWarning,
                     .message = fmt::format("{} has sequence offsets, for which this form has no "
                                            "place; only its elements are written",
                                            Quote(name))});
  }
  for (const auto& [dtype, name] : disguised) {
    notes.push_back({.severity = Severity::kNote,
                     .message = fmt::format("NumPy has no {}, so weights such as {} are written as "
                                            "{}, bit for bit; --params reads them back",
                                            Name(dtype), Quote(name), Name(NumpyDtype(dtype)))});
  }
  return notes;
}

void WriteExport(const Weights& weights, std::span<const NamedRecord> tensors, WeightsForm form,
                 const std::filesystem::path& path, const Progress& progress) {
  uint64_t total = 0;
  for (const auto& [name, record] : tensors) {
    if (!IsUtf8(name))
      throw Error(fmt::format("the name {} is not UTF-8; `pirkit rename` changes it", Quote(name)));
    total += record.elements.size;
  }
  const NewFolders folders(path);
  OutputFile out(path);
  uint64_t done = 0;
  const auto write = form == WeightsForm::kNpz ? WriteAsNpz : WriteAsSafetensors;
  write(weights, tensors, [&](std::string_view bytes) {
    out.Write(bytes);
    done += bytes.size();  // With the headers, which the total lacks.
    if (progress && total > 0) progress(std::min(done, total), total);
  });
  out.Commit();
}

}  // namespace

WeightsForm ExportForm(const std::filesystem::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  if (extension == ".npz") return WeightsForm::kNpz;
  if (extension == ".safetensors") return WeightsForm::kSafetensors;
  throw Error("the name must end in .npz or .safetensors", {}, path.string());
}

}  // namespace model

std::vector<WeightInfo> ListWeights(const Model& model) {
  std::vector<WeightInfo> list;
  if (model::HasWeights(model.weights)) {
    for (const auto& [name, record] : model::StoredWeights(model))
      list.push_back({name, record.dtype, record.dims, record.elements.size});
    return list;
  }
  for (const Weight& weight : model::DeclaredWeights(model)) {
    list.push_back({weight.name, weight.dtype, weight.dims,
                    model::BytesOf(weight.dtype, weight.dims).value_or(0)});
  }
  return list;
}

std::vector<Diagnostic> ExportWeights(const Model& model, const std::filesystem::path& path,
                                      const ExportOptions& options) try {
  const model::WeightsForm form = model::ExportForm(path);
  if (model::IsFileOf(model, path))
    throw Error("writing would replace this input; choose another name");
  if (!model::HasWeights(model.weights) && !model::DeclaredWeights(model).empty())
    throw Error("no weights were found; --params names them", {}, model.file.string());
  const std::vector<model::NamedRecord> tensors = model::StoredWeights(model);
  model::WriteExport(model.weights, tensors, form, path, options.progress);
  std::vector<Diagnostic> notes = model::NotesOnExport(tensors, form);
  for (Diagnostic& note : notes) note.file = path.string();
  return notes;
} catch (const Error& error) {
  throw error.InFile(path.string());
}

}  // namespace pir
