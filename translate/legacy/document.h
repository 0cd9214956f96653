// A `.pdmodel` as its protobuf messages, for edits that must leave all else as it is. Unlike
// `Program` it keeps what pirkit has no use for: call stacks, op versions and unknown fields.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/location.h>

#include "translate/legacy/attribute.h"
#include "translate/legacy/program.pb.h"

namespace pir::legacy {

namespace wire = pirkit::wire;

/// From old names to new ones.
using NameMap = std::map<std::string, std::string, std::less<>>;
using NameSet = std::set<std::string, std::less<>>;

class Document {
 public:
  /// `bytes` are a program that `Read` accepts. Throws if protobuf does not.
  explicit Document(std::string_view bytes);
  std::string Write() const;

  wire::Program& program() { return program_; }
  wire::Block& top() { return *program_.mutable_blocks(0); }
  /// The op that had this place in the file. Null unless that is in the top block, and after a cut.
  const wire::Op* OriginalOp(Location location) const;
  /// What a variable of the file is named now; empty if it was cut away.
  const std::string& CurrentName(const std::string& original) const;

  /// In the top block. Throws if there is none.
  wire::Variable& Variable(std::string_view name);
  /// Declares a variable of the top block with the type of `like`. It is not persistable.
  wire::Variable& DeclareLike(std::string_view like, const std::string& name);
  /// Every name that is declared or mentioned, in any block.
  NameSet Names();

  /// Calls `visit` on `op`, and on each op of its sub-blocks.
  void Walk(wire::Op& op, const std::function<void(wire::Op&)>& visit);
  /// Changes the names in all declarations and ops.
  void Rename(const NameMap& names);
  /// Drops the sub-blocks that no op holds, and the declarations that no op mentions.
  void DropUnused();
  /// Drops only persistable declarations that no op mentions.
  void DropUnusedWeights();

 private:
  NameSet Mentions();
  void DropUnusedBlocks();

  wire::Program program_;
  std::vector<const wire::Op*> original_ops_;
  NameMap current_names_;
};

/// Calls `visit` on each variable's name in the op's slots and in its attributes of that kind.
void ForEachName(wire::Op& op,
                 const std::function<void(std::string& name, bool is_written)>& visit);
/// Changes those, and the names that other attributes spell out.
void RenameIn(wire::Op& op, const NameMap& names);
bool HasSubBlock(const wire::Op& op);

/// Null if the op has none of that name.
wire::Attribute* FindAttribute(wire::Op& op, std::string_view name);
void SetAttribute(wire::Op& op, std::string_view name, const AttrValue& value);
/// The first variable that the op reads, or writes; empty if there is none.
const std::string& FirstInput(const wire::Op& op);
const std::string& FirstOutput(const wire::Op& op);
/// An op from the slot `X` to the slot `Out`.
wire::Op MakeOp(std::string_view type, std::string_view input, std::string_view output);

/// `name` with a number that makes it differ from all of `taken`, which gains it.
std::string FreshName(std::string_view name, NameSet& taken);
void SetDims(wire::Variable& variable, std::span<const int64_t> dims);

}  // namespace pir::legacy
