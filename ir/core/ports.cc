#include "ir/core/ports.h"

#include <algorithm>

namespace pir {
namespace {

// In the order of the block.
std::vector<Operation*> OpsOf(const Program& program, Naming naming, Naming other) {
  std::vector<Operation*> ops;
  for (Operation* op = program.block()->first(); op != nullptr; op = op->next()) {
    if ((op->naming() == naming || op->naming() == other) && op->given_name()) ops.push_back(op);
  }
  return ops;
}

int64_t Column(const Operation* op) {
  const Attribute column = op->attribute("col");
  return column.is_integer() ? column.as_int() : INT64_MAX;
}

std::vector<Operation*> ByColumn(std::vector<Operation*> ops) {
  std::ranges::stable_sort(ops, {}, Column);
  return ops;
}

}  // namespace

std::vector<Operation*> Inputs(const Program& program) {
  std::vector<Operation*> ops = OpsOf(program, Naming::kFeed, Naming::kData);
  std::erase_if(ops, [](const Operation* op) { return op->num_results() != 1; });
  return ByColumn(std::move(ops));
}

std::vector<Operation*> Outputs(const Program& program) {
  std::vector<Operation*> ops = OpsOf(program, Naming::kFetch, Naming::kFetch);
  std::erase_if(ops, [](const Operation* op) { return op->num_operands() != 1; });
  return ByColumn(std::move(ops));
}

bool IsStored(const Operation& op) {
  const bool is_parameter = op.naming() == Naming::kParameter;
  if ((!is_parameter && op.naming() != Naming::kData) || op.num_results() != 1) return false;
  const Attribute flags = op.attribute("persistable");
  if (!flags.is(AttrKind::kArray) || flags.as_array().empty()) return is_parameter;
  return flags.as_array()[0].is_integer() && flags.as_array()[0].as_int() != 0;
}

}  // namespace pir
