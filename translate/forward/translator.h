// The state of one translation: the walk over blocks, and what variables stand for.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/translate/translate.h>

#include "ir/base/hash.h"
#include "translate/forward/emitter.h"
#include "translate/forward/flags.h"
#include "translate/forward/plan.h"
#include "translate/forward/scope.h"
#include "translate/legacy/program.h"

namespace pir::forward {

/// Whether a variable of `kind` holds data, unlike a scope or a reader.
bool HoldsData(legacy::VarKind kind);

/// The values of a forward branch that its gradient branch reads, and the stack that carries them.
struct BranchStack {
  std::vector<legacy::Name> names;
  std::vector<Type> types;
  Value outlet;
};

class Translator {
 public:
  Translator(const legacy::Program& source, const TranslateOptions& options, Program& program);

  const legacy::Program& source() const { return source_; }
  const TranslateOptions& options() const { return options_; }
  Context& context() const { return program_.context(); }
  Scope& scope() { return scope_; }
  Emitter& emit() { return emitter_; }
  Flags& flags() { return flags_; }
  /// At the end of the block being filled, with the location of the op being translated.
  Builder& builder() { return builder_; }
  void SetLocation(Location location) { builder_.set_location(location_ = location); }
  legacy::AttrValue& scratch() { return scratch_; }

  /// The rules of `type` that the target has an op for.
  std::span<Plan> PlansFor(std::string_view type);

  /// Translates the ops of the current block.
  void TranslateOps();
  /// The index in `op`'s `sub_block`. Throws if it is out of range, or if another op took it.
  size_t ClaimSubBlock(const legacy::Op& op);
  /// Runs `fill` with `builder` in `block`, the declarations of the legacy block `index`, and a
  /// scope that ends with it.
  template <typename Fill>
  void InBlock(size_t index, Block& block, const Fill& fill) {
    const Position outer = Enter(index, block);
    fill();
    Leave(outer);
  }

  /// As the current block sees it. The second form throws if there is none.
  const legacy::Var* FindVar(legacy::Name name) const { return source_.FindVar(block_, name); }
  const legacy::Var& Var(legacy::Name name) const;
  Type TypeOf(const legacy::Var& var);
  Type TypeOf(legacy::Name name) { return name == empty_ ? Type() : TypeOf(Var(name)); }
  /// Whether this is the name that stands for a variable left out.
  bool IsEmpty(legacy::Name name) const { return name == empty_; }

  /// The value of a variable. One that is part of a vector is sliced out, and one without a value
  /// becomes an input of the program. Null for a variable left out.
  Value Read(legacy::Name name);
  /// Likewise, but throws if the variable is left out, or fails `CheckIsData`.
  Value ReadData(legacy::Name name);
  /// Throws if a variable of `type` is a scope, a reader or the like, which no PIR op takes.
  void CheckIsData(legacy::Name name, Type type) const;
  /// Gives `name` a value, as an input of the program, if it has none.
  void EnsureDefined(legacy::Name name);
  void DefineParameter(const legacy::Var& var, Builder& where);
  /// Whether an output of `op` is also an input.
  bool WritesOwnInput(const legacy::Op& op);
  /// After `MarkInputs(op)`, tells in constant time whether `op` reads a variable.
  void MarkInputs(const legacy::Op& op);
  bool IsMarkedInput(const legacy::Op& op, legacy::Name name) const {
    return last_reader_[name.id()] == &op;
  }

  /// By the forward branch.
  absl::flat_hash_map<const legacy::Op*, BranchStack> branch_stacks;
  /// For a gradient branch, the last forward one ahead of it that has the same `Scope`.
  absl::flat_hash_map<const legacy::Op*, const legacy::Op*> forward_branches;
  /// The region of an unknown op, in which a variable without a value becomes a keyword argument.
  Block* opaque_block = nullptr;

 private:
  struct Position {
    size_t block;
    Builder builder;
    Location location;
  };
  Position Enter(size_t index, Block& block);
  void Leave(const Position& outer);
  Type NewType(const legacy::Var& var) const;
  void TranslateOp(const legacy::Op& op);
  bool Holds(const Condition& condition, const legacy::Op& op) const;

  const legacy::Program& source_;
  const TranslateOptions& options_;
  Program& program_;
  Scope scope_;
  Emitter emitter_;
  Flags flags_;
  Builder builder_;
  size_t block_ = 0;
  int depth_ = 0;
  Location location_;
  legacy::Name empty_;
  legacy::AttrValue scratch_;
  TextMap<std::vector<Plan>> plans_;
  std::vector<bool> claimed_blocks_;
  /// For each name, the last op that read it.
  SideTable<const legacy::Op*> last_reader_;
  /// Neighbouring variables mostly have the same type.
  const legacy::Var* last_typed_ = nullptr;
  Type last_type_;
  OpName parameter_op_;
  Symbol parameter_name_;
};

}  // namespace pir::forward
