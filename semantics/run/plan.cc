#include "semantics/run/plan.h"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "ir/core/structure.h"
#include "ir/spec/program_specs.h"

namespace pir::semantics {
namespace {

Step::Kind KindOf(const Operation& op, const ProgramSpecs& specs) {
  using enum Step::Kind;
  if (op.name() == structure::kIf && op.num_regions() == 2 && op.num_operands() > 0) return kIf;
  if (op.name() == structure::kWhile && op.num_regions() == 1 && op.num_operands() > 0)
    return kWhile;
  if (op.name() == structure::kLayer && op.num_regions() > 0) return kInline;
  if (specs.Has(op, Effect::kTerminator)) return kYield;
  const bool names_result = op.naming() == Naming::kParameter || op.naming() == Naming::kData ||
                            op.naming() == Naming::kFeed || op.naming() == Naming::kConstant;
  return names_result && op.given_name() && op.num_results() == 1 ? kSource : kKernel;
}

Step::Sharing SharingOf(const Operation& op, const OpSpec& spec) {
  using enum Step::Sharing;
  if (op.name() == structure::kCombine) return kPacks;
  if (op.name() == structure::kSlice || op.name() == structure::kSplit) return kUnpacks;
  if (op.name() == structure::kStackCreate) return kStack;
  return spec.Aliases(0, 0) && !spec.Writes(0) ? kMemory : kNothing;
}

class Planner {
 public:
  Planner(const Program& program, const SpecTable& specs, const InterpreterOptions& options,
          Dispatcher& dispatcher)
      : specs_(program, specs),
        options_(options),
        dispatcher_(dispatcher),
        lives_(program.context().value_count()) {}

  Steps PlanBlock(const Block& block) {
    const size_t depth = open_.size();
    if (depth > kMaxNesting)
      throw Error(fmt::format("regions nest more than {} deep", kMaxNesting));
    open_.push_back(0);
    std::vector<Value> defined;
    const auto define = [&](const auto& values) {
      for (const Value value : values) {
        lives_[value.id()] = {.depth = depth, .last_reader = open_[depth]};
        defined.push_back(value);
      }
    };
    define(block.args());
    define(block.kwargs());
    Steps steps;
    for (const Operation& op : block) {
      if (depth == 0 && options_.is_needed && !options_.is_needed(op)) continue;
      open_[depth] = steps.size();
      steps.push_back(PlanOp(op));
      define(op.results());
    }
    open_.pop_back();
    for (const Value value : defined) {
      const Life life = std::exchange(lives_[value.id()], {});
      if (steps.empty()) continue;
      steps[life.last_reader].dying.push_back(value);
      if (life.is_consumed) steps[life.last_reader].consumed.push_back(value);
    }
    return steps;
  }

  void RequireKernels() const {
    std::vector<Diagnostic> faults;
    for (const auto& [name, ops] : lacking_) {
      const std::string count = ops.size() > 1 ? fmt::format(" ({} ops)", ops.size()) : "";
      faults.push_back(
          {.message = fmt::format("pirkit cannot run {}{}: it has no kernel for it", name, count),
           .location = ops[0]->location()});
    }
    if (!faults.empty()) throw Error(std::move(faults));
  }

 private:
  struct Life {
    /// Of the block that defines it. Unset where the value is not in scope.
    std::optional<size_t> depth = {};
    /// A step of that block. A read inside a region counts as one by the op that holds the region.
    size_t last_reader = 0;
    bool is_consumed = false;
  };

  Step PlanOp(const Operation& op) {
    Step step{&op, KindOf(op, specs_)};
    for (const Value operand : op.operands()) {
      if (!operand) continue;
      Life& life = lives_[operand.id()];
      if (!life.depth) continue;
      life.last_reader = open_[*life.depth];
      life.is_consumed = step.kind == Step::Kind::kWhile && *life.depth + 1 == open_.size();
    }
    // The second region of a pylayer computes its gradient.
    const size_t regions = step.kind == Step::Kind::kInline ? 1 : op.num_regions();
    for (size_t i = 0; i < regions; ++i) step.regions.push_back(PlanBlock(op.region(i).block()));
    if (step.kind != Step::Kind::kKernel) return step;
    if (const OpSpec* const spec = specs_.Of(op)) {
      step.prepared = dispatcher_.Prepare(op, *spec, options_.meaning.value_or(specs_.release()));
      step.sharing = SharingOf(op, *spec);
    }
    if (!step.prepared || step.prepared->kernel == nullptr) lacking_[op.name()].push_back(&op);
    return step;
  }

  ProgramSpecs specs_;
  const InterpreterOptions& options_;
  Dispatcher& dispatcher_;
  /// By the number of a value.
  std::vector<Life> lives_;
  /// For each depth, the step that is being planned.
  std::vector<size_t> open_;
  std::map<std::string_view, std::vector<const Operation*>> lacking_;
};

}  // namespace

Steps Plan(const Program& program, const SpecTable& specs, const InterpreterOptions& options,
           Dispatcher& dispatcher) {
  Planner planner(program, specs, options, dispatcher);
  Steps steps = planner.PlanBlock(*program.block());
  planner.RequireKernels();
  return steps;
}

}  // namespace pir::semantics
