// Makes an op follow another release's definition of it.
#pragma once

#include <string>
#include <vector>

#include <pirkit/ir/operation.h>

#include "ir/spec/op_spec.h"

namespace pir::releases {

/// Operands, attributes and results are matched by name. An attribute changes its type, or turns
/// into a constant operand or back; a new field takes its default; a field that is gone must have
/// had its default. The op may be replaced. Returns a phrase for each change.
/// Throws if the op cannot be expressed, and then leaves it as it was.
std::vector<std::string> Conform(Operation& op, const OpSpec& from, const OpSpec& to);

}  // namespace pir::releases
