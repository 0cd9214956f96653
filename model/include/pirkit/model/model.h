// Loading and saving a model: a program in any format, with its weights.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/semantics/tensor.h>
#include <pirkit/translate/definitions.h>
#include <pirkit/translate/translate.h>

namespace pir {

namespace detail {
class SourceFiles;
struct Origin;
}  // namespace detail

/// How a program is stored: as a `.pdmodel`, as PIR JSON or as text.
enum class Format : uint8_t { kLegacy, kJson, kText };

/// "pdmodel", "json" or "pir", as a file's extension spells it.
std::string_view Name(Format format);
/// The format that the extension of `path` stands for, in any case.
std::optional<Format> FormatOf(const std::filesystem::path& path);

/// A tensor that the model keeps outside its program.
struct Weight {
  /// The parameter that it belongs to. Change this when the parameter is renamed.
  std::string name;
  /// Its name when the model was loaded, which fixes its place in the source.
  std::string stored_name;
  DataType dtype = DataType::kUndefined;
  std::vector<int64_t> dims = {};
};

/// Where a model's weights are. Their bytes stay on disk until `SaveModel` copies them.
struct Weights {
  /// A combined file, a `.npz` or `.safetensors` file, or a folder with a file for each tensor.
  /// Empty if the model came without.
  std::filesystem::path source = {};
  /// All that the source should hold, sorted by stored name. Leave unused ones in the list.
  std::vector<Weight> tensors = {};
  /// The source as it was when it was loaded. Replacing the file afterwards does no harm, and
  /// writing into it makes a use of the weights throw.
  std::shared_ptr<detail::SourceFiles> files = {};
  /// New or changed weights, by the names of their parameters. They are used in place of the
  /// source's, and must have the types that the program declares.
  std::map<std::string, Tensor, std::less<>> in_memory = {};
};

/// A program, and what `SaveModel` needs to write it with its weights.
struct Model {
  Program program;
  /// What the program was read from.
  Format format = Format::kText;
  /// Of a legacy program; otherwise empty.
  ParamMap param_map = {};
  Weights weights = {};
  /// One note for each upgrade, correction and rewrite that was applied, with its name as the rule.
  std::vector<Diagnostic> notes = {};
  /// The program's file, as messages name it.
  std::filesystem::path file = {};
  /// The model's folder, if that is what was loaded.
  std::filesystem::path folder = {};
  /// What saving needs of the loaded file, such as all in a `.pdmodel` that PIR has no place for.
  std::shared_ptr<const detail::Origin> origin = {};
};

struct LoadOptions {
  /// The release to move the program to. By default it keeps its own.
  std::optional<Release> target = {};
  /// As in `TranslateOptions`. `keep_unknown` also lets ops without a spec change release.
  bool keep_unknown = false;
  bool like_paddle = false;
  /// By default the built-in ones.
  Definitions definitions = {};
  /// The weights, if they are not beside the program. Their form is recognised by content.
  std::filesystem::path params = {};
  /// False leaves `Model::weights` empty, which saves time where only the program matters.
  bool find_weights = true;
};

/// Loads a legacy program, JSON or text, recognised by content. `path` is a file, with or without
/// its extension, a model's folder, or "-" for standard input. The weights are located but not
/// read. Throws `Error`.
Model LoadModel(const std::filesystem::path& path, const LoadOptions& options = {});

/// Likewise from memory. `file` names the bytes in messages. Only `options.params` gives weights.
Model LoadModelFromBytes(std::string_view bytes, const LoadOptions& options = {},
                         std::string_view file = {});

/// Checks the weights against the program that was loaded: their number, dtypes and shapes.
/// Returns the bytes that they take, or 0 if the model came without. Throws `Error`.
uint64_t CheckWeights(const Model& model);

struct SaveOptions {
  /// The release to write for; by default the program's own. One `.pdmodel` serves all releases.
  std::optional<Release> target = {};
  /// Lets ops without a spec change release.
  bool keep_unknown = false;
  /// Allows an output to replace one of the model's own files, or another program's weights.
  bool force = false;
  /// Give those that the model was loaded with.
  Definitions definitions = {};
  /// Called now and then while weights are copied. It may throw, to give up.
  std::function<void(uint64_t done, uint64_t total)> progress = {};
  /// Steers round faults of the target's Paddle that hit its own exports too. If false, they get a
  /// warning instead.
  bool workarounds = true;
  /// "openvino", "lite", "paddle2onnx" or the path of a profile. What that runtime lacks or gets
  /// wrong is rewritten, or else warned of. It chooses the release, unless `target` does.
  std::string runtime = {};
};

/// Writes the program in the format that the extension of `path` names, and beside it, under the
/// same stem, the weights of the parameters that it has now. A model that was loaded as a folder
/// takes the folder's other files along. Either all files are written or none is. If `path` is
/// a folder, the program gets its old stem there.
///
/// A model from a `.pdmodel` that has only been renamed, cut or given input shapes is written as
/// that `.pdmodel` with just those changes.
/// Returns notes for the user. Throws `Error`.
std::vector<Diagnostic> SaveModel(const Model& model, const std::filesystem::path& path,
                                  const SaveOptions& options = {});

}  // namespace pir
