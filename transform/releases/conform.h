// Makes an op follow another release's definition of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/operation.h>

#include "ir/spec/op_spec.h"

namespace pir::transform {

/// Which values some op overwrites. Any number of ops may share a constant, so each is looked at
/// once.
class Overwrites {
 public:
  bool Has(Value value);

 private:
  absl::flat_hash_map<uint32_t, bool> known_;
};

/// Operands, attributes and results are matched by name. An attribute changes its type, or turns
/// into a constant operand or back; a new field takes its default; a field that is gone must have
/// had its default. The op may be replaced. Returns a phrase for each change.
/// Throws if the op cannot be expressed, and then leaves it as it was.
std::vector<std::string> Conform(Operation& op, const OpSpec& from, const OpSpec& to,
                                 Overwrites& overwrites);

}  // namespace pir::transform
