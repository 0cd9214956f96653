#include "model/kept_legacy.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/analysis/compare.h>
#include <pirkit/analysis/extract.h>
#include <pirkit/model/edit.h>

#include "ir/base/strings.h"
#include "ir/core/structure.h"
#include "model/declared_shapes.h"
#include "model/edit.h"
#include "model/origin.h"
#include "model/weights.h"
#include "translate/legacy/calibration.h"
#include "translate/legacy/edits.h"
#include "translate/legacy/wire.h"
#include "translate/repair/repair.h"

namespace pir::model {
namespace {

legacy::NameMap ToNameMap(std::span<const Renaming> renamings) {
  legacy::NameMap names;
  for (const auto& [from, to] : renamings) names[from] = to;
  return names;
}

// Makes each edit twice: on a new translation, which resolves the edit's names and at the end
// shows whether the model has had any other change; and on the file.
class Replay {
 public:
  Replay(const detail::Origin& origin, const Weights& weights)
      : options_(origin.options),
        replica_(LoadModelFromBytes(*origin.legacy, options_)),
        document_(*origin.legacy) {
    replica_.origin = nullptr;
    replica_.weights = weights;
    for (Weight& weight : replica_.weights.tensors) weight.name = weight.stored_name;
    for (const ParamMap::Entry& entry : replica_.param_map.entries()) {
      variables_.emplace_back(entry.name);
    }
  }

  legacy::Document& document() { return document_; }

  void Apply(const Edit& edit) {
    CatchUpWith(edit.earlier_shapes);
    if (!edit.shapes.empty()) FixShapes(edit.shapes);
    if (!edit.renamings.empty()) {
      const RenameResult done = RenameInModel(replica_, edit.renamings);
      legacy::RenamePorts(
          document_, {ToNameMap(done.inputs), ToNameMap(done.parameters), ToNameMap(done.outputs)});
    }
    if (!edit.outputs.empty()) Cut(edit.inputs, edit.outputs);
  }

  // Returns whether any shape had changed.
  bool CatchUpWith(std::span<const InputShape> shapes) {
    const std::vector<InputShape> freed = FreedAxes(PortsOf(replica_.program).inputs, shapes);
    if (!freed.empty()) FixShapes(freed);
    const std::vector<InputShape> own = PortsOf(replica_.program).inputs;
    std::vector<InputShape> changed;
    for (size_t i = 0; i < std::min(own.size(), shapes.size()); ++i) {
      if (own[i].name == shapes[i].name && own[i].dims != shapes[i].dims)
        changed.push_back(shapes[i]);
    }
    if (!changed.empty()) FixShapes(changed);
    return !changed.empty() || !freed.empty();
  }

  bool Matches(const Model& model) const {
    return !has_new_ops_ && !Compare(replica_.program, model.program) &&
           std::ranges::equal(replica_.weights.tensors, model.weights.tensors, {}, &Weight::name,
                              &Weight::name);
  }

 private:
  void FixShapes(std::span<const InputShape> shapes) {
    SetInputShapes(replica_.program, shapes, options_.definitions.specs());
    has_new_ops_ = has_new_ops_ || !DeclareShapes(document_, shapes, options_);
  }

  void Cut(std::span<const std::string> inputs, std::span<const std::string> outputs) {
    Extraction extraction = Extract(NamesOf(replica_), inputs, outputs, SpecsOf(replica_));
    std::vector<legacy::CutPoint> points[2];
    for (const NamedValue& input : extraction.inputs) points[0].push_back(PointOf(input));
    for (const NamedValue& output : extraction.outputs) points[1].push_back(PointOf(output));
    legacy::Cut(document_, points[0], points[1], /*keep_feeds=*/inputs.empty());
    // An old gradient op may be understood only beside its forward op, which PIR does not need.
    LoadModelFromBytes(document_.Write(), options_);
    replica_.param_map = {};
    replica_.program = std::move(extraction.program);
  }

  legacy::CutPoint PointOf(const NamedValue& end) const {
    using enum legacy::CutPoint::Time;
    const Type type = end.value.type();
    legacy::CutPoint point{.name = end.name,
                           .variable = end.name,
                           .dtype = type.dtype(),
                           .dims = {type.dims().begin(), type.dims().end()}};
    const Operation* op = end.value.defining_op();
    const bool is_given =
        op == nullptr || (op->naming() != Naming::kNone && op->num_operands() == 0);
    if (end.role == Role::kOutput) {
      point.time = kFetched;
    } else if (is_given) {
      point.time = kStart;
    }
    if (end.role != Role::kVariable) return point;
    if (op == nullptr) throw Error(Quote(end.name) + " is no variable of its own there");

    const ParamMap::Entry* const entry = EntryOf(end);
    if (is_given && (entry == nullptr || entry->name == op->given_name())) {
      point.variable = op->given_name().value_or("");
      return point;
    }
    if (entry == nullptr) throw Error(Quote(end.name) + " is no variable of its own there");
    // An element is taken from its list only where an op reads it.
    if (op->name() == structure::kSlice) op = op->operand(0).defining_op();
    point.time = kAfterOp;
    point.op = document_.OriginalOp(op->location());
    point.variable = document_.CurrentName(variables_[entry - replica_.param_map.entries().data()]);
    return point;
  }

  // By its name, or by its value if it was given by number. Null if translation made that value.
  const ParamMap::Entry* EntryOf(const NamedValue& variable) const {
    const ParamMap::Entry* by_value = nullptr;
    for (const ParamMap::Entry& entry : replica_.param_map.entries()) {
      if (std::ranges::find(entry.values, variable.value) == entry.values.end()) continue;
      if (entry.name == variable.name) return &entry;
      if (by_value == nullptr) by_value = &entry;
    }
    return variable.value.type().is(TypeKind::kVector) ? nullptr : by_value;
  }

  const LoadOptions& options_;
  Model replica_;
  legacy::Document document_;
  // The file's own names for the entries of the parameter map.
  std::vector<std::string> variables_;
  // Whether freeing a size has changed the program in a way that the file cannot follow.
  bool has_new_ops_ = false;
};

// Paddle 2.6 itself lacks some of the ops that are upgraded.
bool WasUpgraded(const Model& model) {
  return std::ranges::any_of(model.notes, [](const Diagnostic& note) {
    const auto found = std::ranges::find(repair::All(), note.rule, &repair::Info::name);
    return found != repair::All().end() && found->level == repair::Level::kUpgrade;
  });
}

KeptLegacy Finish(legacy::Document& document, Weights weights) {
  for (Weight& weight : weights.tensors) weight.name = document.CurrentName(weight.stored_name);
  KeptLegacy kept{.encoding = {.bytes = document.Write()}, .weights = std::move(weights)};
  kept.encoding.weights = ExpectedWeights(legacy::Read(kept.encoding.bytes));
  return kept;
}

}  // namespace

std::optional<KeptLegacy> KeepLegacy(const Model& model, UnusedWeights unused,
                                     std::vector<Diagnostic>& warnings) {
  if (!HasOwnFile(model)) return std::nullopt;
  const detail::Origin& origin = *model.origin;
  bool is_calibrated = false;
  std::string obstacle;
  try {
    is_calibrated = legacy::HasCalibration(legacy::Read(*origin.legacy));
    Replay replay(origin, model.weights);
    for (const Edit& edit : origin.edits) replay.Apply(edit);
    const bool is_edited =
        replay.CatchUpWith(PortsOf(model.program).inputs) || !origin.edits.empty();
    if (!is_edited && !is_calibrated && WasUpgraded(model)) return std::nullopt;
    if (replay.Matches(model)) {
      if (unused == UnusedWeights::kDrop) replay.document().DropUnusedWeights();
      return Finish(replay.document(), model.weights);
    }
    if (!is_calibrated) return std::nullopt;
    obstacle = "its ops were changed";
  } catch (const Error& error) {
    obstacle = error.diagnostics()[0].message;
  }
  warnings.push_back(
      {.severity = Severity::kWarning,
       .message = fmt::format("the .pdmodel cannot be edited as it is: {}; it is written anew from "
                              "PIR, without its inner names{}",
                              obstacle, is_calibrated ? " and its calibration" : "")});
  return std::nullopt;
}

}  // namespace pir::model
