// Infers the result types of a program's ops, one op at a time and in program order.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

#include "analysis/shapes/facts.h"
#include "analysis/shapes/family.h"

namespace pir::shapes {

class Inference {
 public:
  Inference(const Program& program, const SpecTable& specs);

  /// The op's definition in the program's release, or null.
  const OpSpec* SpecOf(const Operation& op) { return DefinitionOf(op).spec; }
  Facts& facts() { return facts_; }

  /// Applies the op's rule to the facts about its operands, and records the constants that it
  /// makes. Returns why the op cannot run, if it cannot.
  std::optional<Contradiction> Infer(const Operation& op);
  /// What the last `Infer` found, one entry for each result.
  std::span<const Result> results() const { return results_; }

 private:
  struct Definition {
    const OpSpec* spec = nullptr;
    ShapeRule rule;
  };

  const Definition& DefinitionOf(const Operation& op);
  void FindWrittenValues(const Block& top);
  void MarkWritten(Value value);

  const SpecTable& specs_;
  Release release_;
  Facts facts_;
  /// By the number of the op's name.
  std::vector<std::unique_ptr<Definition>> definitions_;
  /// By the number of a value: whether its elements may change after it is made.
  std::vector<bool> written_;
  std::vector<Result> results_;
};

}  // namespace pir::shapes
