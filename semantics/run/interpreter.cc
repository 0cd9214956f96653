#include "semantics/run/interpreter.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/core/structure.h"
#include "ir/spec/program_specs.h"
#include "semantics/run/dispatch.h"

namespace pir::semantics {
namespace {

// A value's place. An op that writes in place gives its result the cell of its operand.
using Cell = std::shared_ptr<Datum>;

struct Step;
using Steps = std::vector<Step>;

struct Step {
  enum class Kind : uint8_t { kKernel, kSource, kIf, kWhile, kInline, kYield };

  const Operation* op;
  Kind kind;
  std::optional<Dispatcher::Prepared> prepared = {};
  std::vector<Steps> regions = {};
  /// The values of its block that no later op reads.
  std::vector<Value> dying = {};
};

Step::Kind KindOf(const Operation& op, const ProgramSpecs& specs) {
  using enum Step::Kind;
  if (op.name() == structure::kIf && op.num_regions() == 2 && op.num_operands() > 0) return kIf;
  if (op.name() == structure::kWhile && op.num_regions() == 1 && op.num_operands() > 0) return kWhile;
  if (op.name() == structure::kLayer && op.num_regions() > 0) return kInline;
  if (specs.Has(op, Effect::kTerminator)) return kYield;
  const bool names_result = op.naming() == Naming::kParameter || op.naming() == Naming::kData || op.naming() == Naming::kFeed || op.naming() == Naming::kConstant;
  return names_result && op.given_name() && op.num_results() == 1 ? kSource : kKernel;
}

bool IsTrue(const Datum& condition) {
  if (condition.tensor.size() != 1) throw Error("its condition must have one element");
  return condition.tensor.ToDoubles()[0] != 0;
}

}  // namespace

class Interpreter::State {
 public:
  State(const Program& program, const SpecTable& specs, const InterpreterOptions& options)
      : program_(program), specs_(program, specs), options_(options), machine_{Memory(options.max_memory), {}, options.threads},
        last_readers_(program.context().value_count()), positions_(program.context().value_count()) {
    top_ = Plan(*program.block(), 0);
    std::vector<Diagnostic> faults;
    for (const auto& [name, ops] : lacking_) {
      faults.push_back({.message = fmt::format("pirkit cannot run {}{}: it has no kernel for it", name, ops.size() > 1 ? fmt::format(" ({} ops)", ops.size()) : ""), .location = ops[0]->location()});
    }
    if (!faults.empty()) throw Error(std::move(faults));
  }

  std::vector<Datum> Run(const Source& source, std::span<const Value> wanted, const Observer& observer) {
    source_ = &source;
    observer_ = &observer;
    turns_ = 0;
    machine_.random.seed(options_.seed);
    cells_.assign(program_.context().value_count(), nullptr);
    kept_.clear();
    for (const Value value : wanted) kept_[value.id()] = {};
    for (const Value argument : program_.block()->kwargs()) Define(argument, {source(argument)});
    RunSteps(top_);
    std::vector<Datum> data;
    for (const Value value : wanted) data.push_back(kept_[value.id()]);
    cells_.clear();
    kept_.clear();
    return data;
  }

 private:
  // An `Error` that names its op already.
  struct Located : Error {
    using Error::Error;
  };

  Steps Plan(const Block& block, size_t depth) {
    if (depth > kMaxNesting) throw Error(fmt::format("regions nest more than {} deep", kMaxNesting));
    Steps steps;
    open_.push_back(0);
    for (const Operation& op : block) {
      if (depth == 0 && options_.is_needed && !options_.is_needed(op)) continue;
      open_[depth] = steps.size();
      steps.push_back(PlanOp(op, depth));
    }
    open_.pop_back();
    for (const Step& step : steps) {
      for (const Value result : step.op->results()) steps[last_readers_[result.id()]].dying.push_back(result);
    }
    return steps;
  }

  Step PlanOp(const Operation& op, size_t depth) {
    Step step{&op, KindOf(op, specs_)};
    for (const Value operand : op.operands()) {
      const std::optional<Position> maker = operand ? positions_[operand.id()] : std::nullopt;
      // A read inside a region counts as one by the op that holds it.
      if (maker && maker->depth <= depth && maker->block == BlockAt(op, depth - maker->depth)) last_readers_[operand.id()] = open_[maker->depth];
    }
    const size_t regions = step.kind == Step::Kind::kInline ? 1 : op.num_regions();
    for (size_t i = 0; i < regions; ++i) step.regions.push_back(Plan(op.region(i).block(), depth + 1));
    for (const Value result : op.results()) {
      positions_[result.id()] = {op.parent(), depth};
      last_readers_[result.id()] = open_[depth];
    }
    if (step.kind != Step::Kind::kKernel) return step;
    if (const OpSpec* const spec = specs_.Of(op)) step.prepared = dispatcher_.Prepare(op, *spec, options_.meaning.value_or(specs_.release()));
    if (!step.prepared || step.prepared->kernel == nullptr) lacking_[op.name()].push_back(&op);
    return step;
  }

  static const Block* BlockAt(const Operation& op, size_t levels_out) {
    const Block* block = op.parent();
    for (; levels_out > 0; --levels_out) block = block->parent_op()->parent();
    return block;
  }

  Datum* Find(Value value) const { return value ? cells_[value.id()].get() : nullptr; }
  Datum Read(Value value) const { return Find(value) != nullptr ? *Find(value) : Datum(); }

  void Define(Value value, Datum datum) { Define(value, std::make_shared<Datum>(std::move(datum))); }
  void Define(Value value, Cell cell) {
    if (const auto kept = kept_.find(value.id()); kept != kept_.end()) kept->second = *cell;
    cells_[value.id()] = std::move(cell);
  }

  // Gives what the block yields.
  std::vector<Datum> RunSteps(const Steps& steps) {
    std::vector<Datum> yielded;
    for (const Step& step : steps) {
      const Operation& op = *step.op;
      try {
        if (step.kind == Step::Kind::kYield) {
          for (const Value operand : op.operands()) yielded.push_back(Read(operand));
        } else {
          Finish(step, Compute(step));
        }
      } catch (const Located&) {
        throw;
      } catch (const Error& error) {
        if (step.kind == Step::Kind::kSource) throw;
        throw Located(fmt::format("{}: {}", op.name(), error.diagnostics()[0].message), op.location());
      }
      for (const Value value : step.dying) cells_[value.id()] = nullptr;
    }
    return yielded;
  }

  std::vector<Datum> Compute(const Step& step) {
    const Operation& op = *step.op;
    if (step.prepared) {
      std::vector<Datum*> operands;
      for (const Value operand : op.operands()) operands.push_back(Find(operand));
      return dispatcher_.Run(op, *step.prepared, operands, machine_);
    }
    switch (step.kind) {
      case Step::Kind::kSource: return {{(*source_)(op.result(0))}};
      case Step::Kind::kIf: return RunSteps(step.regions[IsTrue(Read(op.operand(0))) ? 0 : 1]);
      case Step::Kind::kWhile: return Loop(step);
      default: return RunSteps(step.regions[0]);
    }
  }

  std::vector<Datum> Loop(const Step& step) {
    const std::span<const Value> arguments = step.op->region(0).block().args();
    // The condition, and then the carried values.
    std::vector<Datum> state;
    for (const Value operand : step.op->operands()) state.push_back(Read(operand));
    while (true) {
      if (state.size() != arguments.size() + 1) throw Error("its body does not take and yield what it carries");
      if (!IsTrue(state[0])) break;
      if (++turns_ > options_.max_steps) throw Error(fmt::format("loops have taken more than {} steps; --max-steps raises the limit", options_.max_steps));
      for (size_t i = 0; i < arguments.size(); ++i) Define(arguments[i], std::move(state[i + 1]));
      state = RunSteps(step.regions[0]);
    }
    for (const Value argument : arguments) cells_[argument.id()] = nullptr;
    state.erase(state.begin());
    return state;
  }

  // A kernel that has changed an array itself gives no result for it.
  void Finish(const Step& step, std::vector<Datum> results) {
    const Operation& op = *step.op;
    results.resize(op.num_results());
    if (*observer_) (*observer_)(op, results);
    for (size_t i = 0; i < results.size(); ++i) {
      const std::optional<size_t> updated = step.prepared ? step.prepared->view.spec().UpdatedBy(i) : std::nullopt;
      const Value old = updated && *updated < op.num_operands() ? op.operand(*updated) : Value();
      if (Find(old) == nullptr) {
        Define(op.result(i), std::move(results[i]));
        continue;
      }
      if (results[i]) *Find(old) = std::move(results[i]);
      Define(op.result(i), cells_[old.id()]);
    }
  }

  struct Position {
    const Block* block;
    size_t depth;
  };

  const Program& program_;
  ProgramSpecs specs_;
  InterpreterOptions options_;
  Machine machine_;
  Dispatcher dispatcher_;
  Steps top_;

  // For planning. The lists are by the number of a value.
  std::vector<size_t> last_readers_;
  std::vector<std::optional<Position>> positions_;
  /// For each depth, the step that is being planned.
  std::vector<size_t> open_;
  std::map<std::string_view, std::vector<const Operation*>> lacking_;

  // For one run.
  const Source* source_ = nullptr;
  const Observer* observer_ = nullptr;
  uint64_t turns_ = 0;
  std::vector<Cell> cells_;
  absl::flat_hash_map<uint32_t, Datum> kept_;
};

Interpreter::Interpreter(const Program& program, const SpecTable& specs, const InterpreterOptions& options)
    : state_(std::make_unique<State>(program, specs, options)) {}

Interpreter::~Interpreter() = default;

std::vector<Datum> Interpreter::Run(const Source& source, std::span<const Value> wanted, const Observer& observer) {
  return state_->Run(source, wanted, observer);
}

}  // namespace pir::semantics
