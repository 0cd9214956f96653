// Runs one op on given operands: its type rule, and then its kernel.
#pragma once

#include <span>
#include <vector>

#include <pirkit/ir/program.h>

#include "semantics/family.h"

namespace pir::semantics {

class Dispatcher {
 public:
  /// All that can be worked out about an op before it runs.
  struct Prepared {
    const Kernel* kernel;
    OpView view;
  };

  Prepared Prepare(const Operation& op, const OpSpec& spec, Release meaning);
  /// An absent operand is null. Throws `Error`, without the op's name.
  std::vector<Datum> Run(const Operation& op, const Prepared& prepared,
                         std::span<Datum* const> operands, Machine& machine);

 private:
  void InferTypes(const OpView& view, std::span<const Type> declared,
                  std::span<Datum* const> operands, const Memory& memory);
  Type TypeOf(const Datum& datum, ValueKind kind);

  /// Holds the types and attributes that a run makes, so that the program is only read.
  Program scratch_;
  std::vector<ResultType> inferred_;
};

}  // namespace pir::semantics
