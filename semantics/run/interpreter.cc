#include "semantics/run/interpreter.h"

#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "semantics/run/plan.h"
#include "semantics/run/variable.h"

namespace pir::semantics {
namespace {

// What enters or leaves a region. None is null.
using Passed = std::vector<std::shared_ptr<Datum>>;

// An `Error` that names its op already.
struct Located : Error {
  using Error::Error;
};

bool IsTrue(const Datum& condition, const Memory& memory) {
  if (condition.tensor.size() != 1) throw Error("its condition must have one element");
  return memory.As<bool>(condition.tensor)[0];
}

bool IsSame(const Tensor& a, const Tensor& b) {
  return a.elements() == b.elements() && a.dtype() == b.dtype() && a.shape() == b.shape();
}

// One run of a program.
class Execution {
 public:
  Execution(const Program& program, const InterpreterOptions& options, Dispatcher& dispatcher,
            Machine& machine, const Interpreter::Source& source,
            const Interpreter::Observer& observer)
      : program_(program),
        options_(options),
        dispatcher_(dispatcher),
        machine_(machine),
        source_(source),
        observer_(observer),
        variables_(program.context().value_count()) {}

  std::vector<Datum> Run(const Steps& steps, std::span<const Value> wanted) {
    for (const Value value : wanted) kept_[value.id()] = {};
    for (const Value argument : program_.block()->kwargs())
      Define(argument, std::make_shared<Variable>(Datum{source_(argument)}));
    RunSteps(steps);
    std::vector<Datum> data;
    for (const Value value : wanted) data.push_back(kept_[value.id()]);
    return data;
  }

 private:
  // Null for an absent operand.
  Variable::Ptr Operand(const Operation& op, size_t index) const {
    return index < op.num_operands() && op.operand(index) ? variables_[op.operand(index).id()]
                                                          : nullptr;
  }

  Passed ReadOperands(const Operation& op) const {
    Passed data(op.num_operands());
    for (size_t i = 0; i < data.size(); ++i) {
      const Variable::Ptr variable = Operand(op, i);
      data[i] = variable ? variable->Read() : std::make_shared<Datum>();
    }
    return data;
  }

  void Define(Value value, Variable::Ptr variable) {
    if (const auto kept = kept_.find(value.id()); kept != kept_.end())
      kept->second = *variable->Read();
    variables_[value.id()] = std::move(variable);
  }

  void Free(std::span<const Value> values) {
    for (const Value value : values) variables_[value.id()] = nullptr;
  }

  // Gives what the block yields.
  Passed RunSteps(const Steps& steps) {
    Passed yielded;
    for (const Step& step : steps) {
      const Operation& op = *step.op;
      try {
        switch (step.kind) {
          case Step::Kind::kKernel: RunKernel(step); break;
          case Step::Kind::kSource:
            Give(op, {std::make_shared<Datum>(Datum{source_(op.result(0))})});
            break;
          case Step::Kind::kIf:
            Give(op, RunSteps(step.regions[IsTrue(*ReadOperands(op)[0], machine_.memory) ? 0 : 1]));
            break;
          case Step::Kind::kWhile: Give(op, Loop(step)); break;
          case Step::Kind::kInline: Give(op, RunSteps(step.regions[0])); break;
          case Step::Kind::kYield: yielded = ReadOperands(op); break;
        }
      } catch (const Located&) {
        throw;
      } catch (const Error& error) {
        if (step.kind == Step::Kind::kSource) throw;
        throw Located(fmt::format("{}: {}", op.name(), error.diagnostics()[0].message),
                      op.location());
      }
      Free(step.dying);
    }
    return yielded;
  }

  // Defines the results of an op that is no kernel. An empty branch leaves them without a value.
  void Give(const Operation& op, Passed results) {
    if (results.empty()) results.assign(op.num_results(), std::make_shared<Datum>());
    if (results.size() != op.num_results())
      throw Error(
          fmt::format("it gives {} values for {} results", results.size(), op.num_results()));
    if (observer_) {
      std::vector<Datum> seen;
      for (const std::shared_ptr<Datum>& result : results) seen.push_back(*result);
      observer_(op, seen);
    }
    for (size_t i = 0; i < results.size(); ++i)
      Define(op.result(i), std::make_shared<Variable>(std::move(results[i])));
  }

  Passed Loop(const Step& step) {
    const std::span<const Value> arguments = step.op->region(0).block().args();
    // The condition, and then the carried values.
    Passed state = ReadOperands(*step.op);
    Free(step.consumed);
    while (true) {
      if (state.size() != arguments.size() + 1)
        throw Error("its body does not take and yield what it carries");
      if (!IsTrue(*state[0], machine_.memory)) break;
      if (++turns_ > options_.max_steps)
        throw Error(fmt::format("loops have taken more than {} steps; --max-steps raises the limit",
                                options_.max_steps));
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (!arguments[i].use_empty())
          Define(arguments[i], std::make_shared<Variable>(std::move(state[i + 1])));
      }
      state.clear();
      state = RunSteps(step.regions[0]);
    }
    state.erase(state.begin());
    return state;
  }

  void RunKernel(const Step& step) {
    const Operation& op = *step.op;
    const OpSpec& spec = step.prepared->view.spec();
    operands_.assign(op.num_operands(), nullptr);
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (const Variable::Ptr variable = Operand(op, i))
        operands_[i] = spec.Writes(i) ? &variable->Write() : variable->Read().get();
    }
    std::vector<Datum> results = dispatcher_.Run(op, *step.prepared, operands_, machine_);
    if (observer_) observer_(op, results);
    for (size_t i = 0; i < results.size(); ++i)
      Define(op.result(i), Place(step, i, std::move(results[i])));
  }

  // The variable for a result of a kernel.
  Variable::Ptr Place(const Step& step, size_t index, Datum result) const {
    const Operation& op = *step.op;
    const std::optional<size_t> updated = step.prepared->view.spec().UpdatedBy(index);
    if (Variable::Ptr old = updated ? Operand(op, *updated) : nullptr) {
      // A kernel that has changed an array itself gives no result for it.
      if (result) old->Write() = std::move(result);
      return old;
    }
    Variable::Ptr first = Operand(op, 0);
    if (step.sharing == Step::Sharing::kStack && index > 0) return variables_[op.result(0).id()];
    if (step.sharing == Step::Sharing::kUnpacks && first) {
      const Attribute start = op.attributes().Find("index");
      return first->Part(index + (start.is_integer() ? static_cast<size_t>(start.as_int()) : 0));
    }
    const bool is_view = step.sharing == Step::Sharing::kMemory && first;
    if (is_view && IsSame(result.tensor, first->Read()->tensor)) return first;
    auto variable = std::make_shared<Variable>(std::move(result));
    if (is_view) variable->Overlap(*first);
    if (step.sharing == Step::Sharing::kPacks) {
      std::vector<Variable::Ptr> parts(op.num_operands());
      for (size_t i = 0; i < parts.size(); ++i) parts[i] = Operand(op, i);
      variable->SetParts(std::move(parts));
    }
    return variable;
  }

  const Program& program_;
  const InterpreterOptions& options_;
  Dispatcher& dispatcher_;
  Machine& machine_;
  const Interpreter::Source& source_;
  const Interpreter::Observer& observer_;

  /// By the number of a value. Null before it is made, and after its last use.
  std::vector<Variable::Ptr> variables_;
  absl::flat_hash_map<uint32_t, Datum> kept_;
  /// Of the kernel that is running.
  std::vector<Datum*> operands_;
  uint64_t turns_ = 0;
};

}  // namespace

class Interpreter::State {
 public:
  State(const Program& program, const SpecTable& specs, const InterpreterOptions& options)
      : program_(program),
        options_(options),
        machine_{Memory(options.max_memory), {}, options.threads},
        steps_(Plan(program, specs, options, dispatcher_)) {}

  std::vector<Datum> Run(const Source& source, std::span<const Value> wanted,
                         const Observer& observer) {
    machine_.random.seed(options_.seed);
    return Execution(program_, options_, dispatcher_, machine_, source, observer)
        .Run(steps_, wanted);
  }

 private:
  const Program& program_;
  InterpreterOptions options_;
  Machine machine_;
  Dispatcher dispatcher_;
  Steps steps_;
};

Interpreter::Interpreter(const Program& program, const SpecTable& specs,
                         const InterpreterOptions& options)
    : state_(std::make_unique<State>(program, specs, options)) {}

Interpreter::~Interpreter() = default;

std::vector<Datum> Interpreter::Run(const Source& source, std::span<const Value> wanted,
                                    const Observer& observer) {
  return state_->Run(source, wanted, observer);
}

}  // namespace pir::semantics
