// What a repair sees of a legacy program, and how it changes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "translate/legacy/program.h"
#include "translate/repair/repair.h"

namespace pir::repair {

using legacy::AttrValue;
using legacy::Name;
using legacy::Op;
using legacy::Var;
using Dims = std::vector<int64_t>;

/// A slot of a new op. A null name leaves it empty.
struct Arg {
  Arg(std::string_view slot_name, Name name) : slot(slot_name) {
    if (name) names.push_back(name);
  }
  Arg(std::string_view slot_name, std::span<const Name> list)
      : slot(slot_name), names(list.begin(), list.end()) {}

  std::string_view slot;
  std::vector<Name> names;
};

/// An attribute of a new op, of the narrow kind that legacy ops mostly use.
struct Setting {
  Setting(std::string_view key, AttrValue any) : name(key), value(std::move(any)) {}
  Setting(std::string_view key, bool flag) : Setting(key, AttrValue::Bool(flag)) {}
  Setting(std::string_view key, int number) : Setting(key, AttrValue::Int(number)) {}
  Setting(std::string_view key, int64_t number) : Setting(key, static_cast<int>(number)) {}
  Setting(std::string_view key, double number)
      : Setting(key, AttrValue::Float(static_cast<float>(number))) {}
  Setting(std::string_view key, const char* text) : Setting(key, AttrValue::String(text)) {}
  Setting(std::string_view key, const Dims& list) : Setting(key, AttrValue::Ints(list)) {}

  std::string_view name;
  AttrValue value;
};

using Args = std::initializer_list<Arg>;
using Settings = std::initializer_list<Setting>;

/// An op of the file.
struct Site {
  Op* op;
  size_t block;
};

/// What lasts from one op to the next. The blocks keep the file's ops until every op has been seen.
class Workspace {
 public:
  Workspace(legacy::Program& program, const TranslateOptions& options)
      : program_(program), options_(options) {}

  legacy::Program& program() const { return program_; }
  const TranslateOptions& options() const { return options_; }
  /// The ops of the file that write or read a variable, in its order. The first call indexes it.
  std::span<const Site> Writers(Name name) { return Lookup(writers_, name); }
  std::span<const Site> Readers(Name name) { return Lookup(readers_, name); }
  /// Notes that the outputs of an op of the file are being made dense. False if they were before.
  bool MarkDense(const Op& op) { return dense_.insert(&op).second; }
  /// Declares a synthetic variable with a new name.
  Name Declare(size_t block, DataType dtype, const Dims& dims);
  /// Puts `op` ahead of an op of the file, or of what replaces that.
  void InsertBefore(const Op& anchor, Op op) { edits_[&anchor].before.push_back(std::move(op)); }
  void Replace(const Op& original, std::vector<Op> ops);
  /// Carries out the insertions and replacements.
  void Commit();

 private:
  using Index = SideTable<absl::InlinedVector<Site, 1>>;
  struct Edit {
    std::vector<Op> before;
    std::vector<Op> instead;
    bool replaces = false;
  };

  std::span<const Site> Lookup(const Index& index, Name name);

  legacy::Program& program_;
  const TranslateOptions& options_;
  Index writers_;
  Index readers_;
  absl::flat_hash_map<const Op*, Edit> edits_;
  absl::flat_hash_set<const Op*> dense_;
  size_t declared_ = 0;
};

/// One op under one rewrite. The rewrite edits the op where it is, or emits the ops that replace
/// it. Whatever finds a slot or a declaration missing throws `Error`.
class Editor {
 public:
  Editor(Workspace& workspace, size_t block, Op& op)
      : workspace_(workspace), block_(block), op_(op) {}

  Op& op() const { return op_; }
  size_t block() const { return block_; }
  Workspace& workspace() const { return workspace_; }
  legacy::Program& program() const { return workspace_.program(); }

  Name In(std::string_view slot) const { return op_.OnlyInput(slot); }
  Name Out(std::string_view slot) const { return op_.OnlyOutput(slot); }
  /// Null if the slot is absent or empty.
  Name MaybeIn(std::string_view slot) const;
  Name MaybeOut(std::string_view slot) const;
  /// Whether the release being translated for defines a PIR op.
  bool TargetHas(std::string_view op) const {
    return workspace_.options().definitions.specs().Find(op, workspace_.options().target) !=
           nullptr;
  }
  bool IsGradient() const { return op_.type.find("_grad") != std::string_view::npos; }

  /// Valid until the next variable is made.
  Var& Declaration(Name name) const;
  DataType TypeOf(Name name) const { return Declaration(name).dtype; }
  Dims DimsOf(Name name) const;
  int64_t RankOf(Name name) const { return std::ssize(Declaration(name).dims); }
  /// The dims of a variable whose rank must be in a range.
  Dims DimsOf(Name name, size_t least_rank, size_t most_rank = SIZE_MAX) const;
  Name Temp(DataType dtype, const Dims& dims) { return workspace_.Declare(block_, dtype, dims); }
  Name TempLike(Name name) { return Temp(TypeOf(name), DimsOf(name)); }

  /// These edit the op. Renaming what is absent does nothing.
  void Set(Settings settings);
  void RenameSlot(std::string_view from, std::string_view to);
  void RenameAttr(std::string_view from, std::string_view to);

  Op MakeOp(std::string_view type, Args inputs, Args outputs, Settings settings = {}) const;
  void Emit(Op op);
  void Emit(std::string_view type, Args inputs, Args outputs, Settings settings = {}) {
    Emit(MakeOp(type, inputs, outputs, settings));
  }
  /// Emits the op as edited so far.
  void EmitSelf() { Emit(op_); }
  /// Removes the op even if nothing is emitted.
  void Drop() { replaces_ = true; }
  /// Gives `target`, unless that is null, the value of `value`, which must not be used afterwards.
  void Store(Name value, Name target);

  bool replaces() const { return replaces_; }
  std::vector<Op> TakeEmitted() { return std::move(emitted_); }

 private:
  Workspace& workspace_;
  size_t block_;
  Op& op_;
  std::vector<Op> emitted_;
  bool replaces_ = false;
};

struct Repair {
  Info info;
  /// Whether it changed anything.
  bool (*apply)(Editor&);
};

/// The code that a `dtype` attribute holds. Throws for a type that has none.
int DtypeCode(DataType dtype);

}  // namespace pir::repair
