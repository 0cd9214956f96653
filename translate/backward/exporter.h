// Walks a lowered program and builds the legacy one.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/program.h>

#include "translate/backward/faults.h"
#include "translate/backward/plan.h"
#include "translate/backward/variables.h"
#include "translate/legacy/program.h"

namespace pir::backward {

using Names = std::vector<legacy::Name>;
using Dims = std::span<const int64_t>;

class Exporter {
 public:
  using Slots = std::initializer_list<std::pair<std::string_view, Names>>;
  using Attrs = std::initializer_list<std::pair<std::string_view, legacy::AttrValue>>;

  Exporter(Program& program, Plans& plans, Faults& faults);

  /// The result means nothing if there are faults.
  legacy::Program Run() &&;

  Context& context() const { return program_.context(); }
  Variables& variables() { return variables_; }
  legacy::Program& out() { return out_; }

  /// These declare a variable when it is first named.
  legacy::Name NameOf(VarId id);
  Names NamesOf(std::span<const VarId> ids);
  /// A new variable of the current block.
  legacy::Name Scratch(Type type);
  legacy::Name Scratch(DataType dtype, Dims dims);
  /// Declares the variable that has this name in the top block, unless it is there already.
  legacy::Name DeclareInTop(std::string_view name, Type type, bool persistable);

  legacy::Op MakeOp(std::string_view type, Slots inputs, Slots outputs, Attrs attrs = {});
  void Append(legacy::Op op);
  void Emit(std::string_view type, Slots inputs, Slots outputs, Attrs attrs = {}) {
    Append(MakeOp(type, inputs, outputs, attrs));
  }
  /// Does nothing if both are one variable.
  void Assign(legacy::Name from, legacy::Name to);
  /// The variable itself if it has that dtype, or else a copy that has.
  legacy::Name Cast(legacy::Name name, Type type, DataType dtype);
  /// A new tensor that holds one integer.
  legacy::Name Integer(int64_t value, DataType dtype);

  /// Writes the ops of `block` into a new sub-block, and then runs `finish` there. Gives the
  /// block's index, or nothing if it has no ops.
  std::optional<int32_t> WriteSubBlock(const Block& block, const std::function<void()>& finish);

  /// What the outputs are read from, in no order.
  absl::flat_hash_map<const Operation*, legacy::Name> fetched;

 private:
  void WriteBlock(const Block& block, const std::function<void()>& finish);
  void WriteOp(const Operation& op, const Plan& plan);
  legacy::Var& Declare(int32_t block, legacy::Name name, Type type);
  legacy::Name FreshName(Type type);

  Program& program_;
  Plans& plans_;
  Faults& faults_;
  Variables variables_;
  legacy::Program out_;
  absl::flat_hash_map<const Block*, int32_t> block_indices_;
  int32_t block_ = 0;
  Location location_;
  uint64_t next_name_ = 0;
};

// step.cc

/// The legacy op for a PIR op with a rule. It may append other ops that prepare the operands, and
/// adds to `copies` the pairs of variables to assign after it.
legacy::Op ApplyRule(Exporter& exporter, const Operation& op, const Plan& plan,
                     std::vector<std::pair<legacy::Name, legacy::Name>>& copies);

// control_flow.cc

void WriteIf(Exporter& exporter, const Operation& op);
void WriteWhile(Exporter& exporter, const Operation& op);
void WriteArrayPop(Exporter& exporter, const Operation& op);

// io_ops.cc

void WriteFeeds(Exporter& exporter, const Program& program, Faults& faults);
/// At the op's own place: keeps the value for `WriteFetches`, which comes last.
void HoldOutput(Exporter& exporter, const Operation& op);
void WriteFetches(Exporter& exporter, const Program& program, Faults& faults);
void WriteStore(Exporter& exporter, const Operation& op);

// carried_ops.cc

void WriteCarried(Exporter& exporter, const Operation& op);

}  // namespace pir::backward
