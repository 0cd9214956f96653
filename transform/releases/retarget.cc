#include <algorithm>

#include <pirkit/transform/retarget.h>

#include "ir/core/structure.h"
#include "transform/releases/meaning.h"
#include "transform/releases/patterns.h"

namespace pir {
namespace transform {
namespace {

bool IsGradient(std::string_view name) { return name.find("_grad") != std::string_view::npos; }

Pattern OutOfPlace(const Goal& goal) {
  const auto has_plain_form = [&](std::string_view name, const OpSpec* spec) {
    return spec != nullptr && name.ends_with('_') &&
           goal.specs.Find(name.substr(0, name.size() - 1), goal.target) != nullptr;
  };
  return {"out-of-place",
          {.is_refused = true, .test = has_plain_form},
          "rewritten as the plain op and an assignment",
          [](Rewriter& e) { return e.Again(); }};
}

// One warning serves for all ops.
Pattern WarnOfEmptyTensors() {
  const auto computes = [](std::string_view name, const OpSpec* spec) {
    return spec != nullptr && name.starts_with("pd_op.") && !name.ends_with("_grad");
  };
  return {"empty-tensor", {.test = computes}, "", [is_said = false](Rewriter& e) mutable {
            const std::span<const ValueSpec> fields = e.specs().Of(e.op())->operands;
            for (size_t i = 0;
                 i < std::min<size_t>(fields.size(), e.op().num_operands()) && !is_said; ++i) {
              is_said = e.op().naming() == Naming::kNone && !fields[i].is_mutable_attribute() &&
                        IsDeclaredEmpty(e.op().operand(i).type());
              if (is_said)
                e.Warn(
                    "its input has a size of 0, on which this op or a later one may fail, for any "
                    "input; Paddle 3.1 or later takes such tensors");
            }
            return Results();
          }};
}

// The kernels changed along with the type of `scale`.
Pattern WarnOfSinglePixels() {
  return Editing("single-pixel", Ops("linear_interp trilinear_interp"), [](Rewriter& e) {
    const Goal& goal = e.goal();
    const auto has_double_scale = [&](Release release) {
      const OpSpec* const spec = goal.specs.Find(e.op().name(), release);
      const AttributeSpec* const scale = spec != nullptr ? spec->FindAttribute("scale") : nullptr;
      return scale != nullptr && scale->type == AttrType::kF64s;
    };
    if (has_double_scale(goal.source) == has_double_scale(goal.target) ||
        e.Get("align_corners").as_bool() || e.Get("align_mode").as_int() != 0)
      return;
    const Value x = e.Optional("x");
    const Value result = e.op().result(0);
    if (!x.type() || !result.type() || Rank(x) != Rank(result)) return;
    for (size_t axis = 0; axis < x.type().dims().size(); ++axis) {
      if (result.type().dims()[axis] == 1 && x.type().dims()[axis] != 1)
        e.Warn(
            "an axis that shrinks to one pixel is sampled at its centre from 3.3 on, and at its "
            "first pixel before; larger results are the same");
    }
  });
}

void KeepMeaning(Driver& driver) {
  static const Patterns remedies =
      Joined({{WarnOfSinglePixels()}, IndexRemedies(), SliceRemedies(), NumberRemedies()});
  const Goal& goal = driver.goal();
  // Where an input may not be empty, it depends on the loader and on chance whether any tensor may.
  const OpSpec* const input = goal.specs.Find(structure::kData, goal.target);
  if (input != nullptr && input->Has(Quirk::kRefusesEmpty, goal.target) &&
      !input->Has(Quirk::kRefusesEmpty, goal.source))
    driver.Apply({WarnOfEmptyTensors()});
  driver.Apply(remedies);
  // This comes last, since the remedies' own ops may need it.
  if (goal.target < goal.source) driver.Apply({WiderDtype()});
}

void ConformOps(Driver& driver, bool keep_unknown) {
  const Goal& goal = driver.goal();
  const auto refusal = [&](std::string_view rule, bool is_known, const char* cause) {
    const auto is_due = [&goal, is_known](std::string_view name, const OpSpec* /*spec*/) {
      return goal.specs.Find(name, goal.target) == nullptr &&
             FormsOf(goal.specs, name).empty() != is_known;
    };
    return Pattern{
        rule, {.test = is_due}, "", [cause](Rewriter&) -> Results { throw Error(cause); }};
  };
  absl::flat_hash_map<uint32_t, bool> overwritten;
  // A gradient lets go of an XShape before the forward op drops it, and takes one after.
  const auto conforming = [&](bool is_early) {
    const auto is_due = [&goal, is_early](std::string_view name, const OpSpec* from) {
      const OpSpec* const to = goal.specs.Find(name, goal.target);
      return to != nullptr && to != from &&
             is_early == (goal.target > goal.source && IsGradient(name));
    };
    return Pattern{"conform", {.test = is_due}, "", [&](Rewriter& e) {
                     const OpSpec* const from = e.specs().Of(e.op());
                     const OpSpec& to = *goal.specs.Find(e.op().name(), goal.target);
                     // Development builds of Paddle save the next release's ops under the last
                     // one's version.
                     Conform(e, from != nullptr ? *from : to, to, overwritten);
                     return Results();
                   }};
  };
  driver.Apply({conforming(true)});
  Patterns rest = {
      conforming(false),
      refusal("no-equivalent", true, "that release has no such op, and no equivalent is known")};
  if (!keep_unknown)
    rest.push_back(refusal("unknown-op", false,
                           "the op is unknown; define it with --ops, or pass --keep-unknown"));
  driver.Apply(rest);
}

}  // namespace

void KeepMeaning(Program& program, const Goal& goal, Log& log, ValueMap* replaced) {
  Driver driver(program, goal, log);
  driver.Track(replaced);
  KeepMeaning(driver);
}

void AvoidFaults(Program& program, Release release, const SpecTable& specs, bool workarounds,
                 Log& log) {
  Driver driver(program, {release, release, specs, workarounds}, log);
  // The way round one fault may lead into the next, so each has a pass of its own.
  for (const Pattern& remedy : Joined({FaultRemedies(), FusionRemedies()})) driver.Apply({remedy});
}

void AvoidFusionFaults(Program& program, Release release, const SpecTable& specs, bool workarounds,
                       Log& log) {
  Driver driver(program, {release, release, specs, workarounds}, log);
  for (const Pattern& remedy : FusionRemedies()) driver.Apply({remedy});
}

void MoveToRelease(Program& program, Release target, const SpecTable& specs,
                   const MoveOptions& options, Log& log) {
  if (program.release() == target) return;
  Driver driver(program, {program.release(), target, specs}, log);
  driver.Apply(Joined({Decompositions(), {OutOfPlace(driver.goal())}}));
  if (options.keeps_meaning) KeepMeaning(driver);
  ConformOps(driver, options.keep_unknown);
  log.ThrowErrors();
  program.set_release(target);
}

}  // namespace transform

std::vector<Diagnostic> Retarget(Program& program, Release target, const RetargetOptions& options) {
  transform::Log log;
  MoveToRelease(program, target, options.specs != nullptr ? *options.specs : SpecTable::Builtin(),
                {options.keep_unknown}, log);
  return log.Report();
}

}  // namespace pir
