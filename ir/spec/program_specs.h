// The specs of one program's ops, and what they say that those ops overwrite.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/program.h>

#include "ir/spec/op_spec.h"

namespace pir {

class ProgramSpecs {
 public:
  ProgramSpecs(const Program& program, const SpecTable& table)
      : table_(table), release_(program.release()) {}

  const SpecTable& table() const { return table_; }
  Release release() const { return release_; }

  /// The op's definition in the program's release, or null.
  const OpSpec* Of(const Operation& op) const;
  bool Has(const Operation& op, Effect effect) const {
    return Of(op) != nullptr && Of(op)->Has(effect);
  }

  /// An op without a spec may write any operand. At inference, an op leaves its statistics alone.
  bool Writes(const Operation& op, size_t operand) const;
  bool WritesAny(const Operation& op) const;
  bool IsWrite(const Use& use) const { return Writes(*use.owner(), use.index()); }
  /// It looks at only so many uses, and beyond them takes the value to be overwritten.
  bool IsOverwritten(Value value) const;

  /// The attribute that holds the elements of `value` when it is made, or null if it is computed.
  Attribute ConstantOf(Value value) const;

 private:
  const SpecTable& table_;
  Release release_;
  /// By the number of an op's name.
  mutable absl::flat_hash_map<uint32_t, const OpSpec*> found_;
};

}  // namespace pir
