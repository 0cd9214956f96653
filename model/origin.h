// What a model remembers of its loading, and the edits since.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/analysis/rename.h>
#include <pirkit/model/model.h>
#include <pirkit/transform/input_shapes.h>

namespace pir::model {

/// Bytes that last, unchanged, for as long as their view has an owner.
using SharedBytes = std::shared_ptr<const std::string_view>;

/// As `LoadModelFromBytes`, but the model keeps these bytes instead of a copy.
Model LoadShared(const SharedBytes& bytes, const LoadOptions& options);

/// The names and shapes that a caller sees.
struct Ports {
  std::vector<InputShape> inputs;
  std::vector<InputShape> outputs;
};
Ports PortsOf(const Program& program);

/// The inputs of `after` that have a dynamic size where `before` has a fixed one. Each has the
/// sizes of `before`, with `kAnySize` in those places.
std::vector<InputShape> FreedAxes(std::span<const InputShape> before,
                                  std::span<const InputShape> after);

/// A change of shapes, of names, or a cut: only the members of one of these are set.
struct Edit {
  std::vector<InputShape> shapes = {};
  std::vector<Renaming> renamings = {};
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};
  /// As they were just before, since a caller can also fix them on the bare program.
  std::vector<InputShape> earlier_shapes = {};
};

/// Whether the model remembers the `.pdmodel` that it came from.
bool HasOwnFile(const Model& model);

/// Those that the model was loaded with.
const SpecTable& SpecsOf(const Model& model);

/// The origin of `model` once `edit` is made. Call it before the edit.
std::shared_ptr<const detail::Origin> OriginAfter(const Model& model, Edit edit);

}  // namespace pir::model

namespace pir::detail {

struct Origin {
  /// As loaded. Empty if the model was loaded without its weights.
  model::Ports ports;
  LoadOptions options = {};
  bool is_plain_text = false;
  /// The bytes of a legacy program, or null. The members below are for that case.
  model::SharedBytes legacy = {};
  /// How many of the model's notes are those of its translation.
  size_t note_count = 0;
  std::vector<model::Edit> edits = {};
};

}  // namespace pir::detail
