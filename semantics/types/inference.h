// Infers the result types of a program's ops, one op at a time and in program order.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

#include "ir/spec/program_specs.h"
#include "semantics/types/apply.h"

namespace pir::semantics {

class Inference {
 public:
  Inference(const Program& program, const SpecTable& specs);

  const ProgramSpecs& specs() const { return specs_; }
  Facts& facts() { return facts_; }

  /// Applies the op's rule to the facts about its operands, and records the constants that it
  /// makes. Returns why the op cannot run, if it cannot.
  std::optional<Contradiction> Infer(const Operation& op);
  /// What the last `Infer` found, one entry for each result.
  std::span<const ResultType> results() const { return results_; }

 private:
  void FindWrittenValues(const Block& top);
  void MarkWritten(Value value);

  ProgramSpecs specs_;
  Facts facts_;
  /// By the number of a value: whether its elements may change after it is made.
  std::vector<bool> written_;
  std::vector<KnownOperand> operands_;
  std::vector<Type> declared_;
  std::vector<ResultType> results_;
};

}  // namespace pir::semantics
