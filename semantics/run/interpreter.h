// Runs a program, op by op. It defines what a program computes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <pirkit/ir/program.h>

#include "semantics/run/call.h"

namespace pir::semantics {

struct InterpreterOptions {
  /// The release whose kernels say what the ops mean. By default it is the program's own.
  std::optional<Release> meaning = {};
  uint64_t seed = 0;
  int threads = 1;
  uint64_t max_memory = uint64_t{8} << 30;
  /// How many turns all loops of one run may take together.
  uint64_t max_steps = 1'000'000;
  /// Whether to run an op of the top block. By default all run.
  std::function<bool(const Operation&)> is_needed = {};
};

class Interpreter {
 public:
  /// Gives the tensor of an input or a parameter, by its value.
  using Source = std::function<Tensor(Value)>;
  /// Sees each op and its results just after it has run. It may replace them, or throw to give up.
  using Observer = std::function<void(const Operation&, std::span<Datum>)>;

  /// The program must outlive it, unchanged. Throws an `Error` that lists every op without a
  /// kernel.
  Interpreter(const Program& program, const SpecTable& specs, const InterpreterOptions& options);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  /// What each of `wanted`, values of the top block, holds when it is made. Throws an `Error` that
  /// names the op.
  std::vector<Datum> Run(const Source& source, std::span<const Value> wanted,
                         const Observer& observer = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace pir::semantics
