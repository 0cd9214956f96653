// Converting a model from file to file, in one call.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/analysis/rename.h>
#include <pirkit/model/model.h>
#include <pirkit/transform/input_shapes.h>

namespace pir {

/// Reads "NAME=1,3,640,640". A size of -1 stays as declared, and "any" is `kAnySize`. Throws
/// `Error`.
InputShape ParseInputShape(std::string_view text);

struct ConvertOptions {
  /// How to read the input. Its `target` is the release to write for.
  LoadOptions load = {};
  /// Sizes to fix or to free, and to carry through the program.
  std::vector<InputShape> input_shapes = {};
  /// As in `SaveOptions`.
  bool force = false;
  std::function<void(uint64_t done, uint64_t total)> progress = {};
  /// Steers round faults of the target's Paddle that hit its own exports too. If false, they get a
  /// warning instead.
  bool workarounds = true;
  /// If there are outputs, the model is first cut, as by `Extract`.
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};
  /// These come after the cut, and before `input_shapes`.
  std::vector<Renaming> renamings = {};
  /// Runs the result beside the input on seeded feeds, and writes nothing unless the two agree.
  bool check = false;
  /// As `Simplify`, after all edits. `check` compares with the model before it. A model whose file
  /// would have no fewer ops is written as it is.
  bool simplify = false;
  /// As in `SaveOptions`.
  std::string runtime = {};
};

/// All that `pirkit convert`, `extract` and `rename` do: loads `input` and saves it as `output`,
/// with its weights. Returns a note for each upgrade, correction and rewrite that it applied.
/// Throws `Error`.
std::vector<Diagnostic> Convert(const std::filesystem::path& input,
                                const std::filesystem::path& output,
                                const ConvertOptions& options = {});

}  // namespace pir
