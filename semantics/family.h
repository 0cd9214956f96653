// What each file of semantics/ops/ provides: the type rules and the kernels of a family of ops.
// `ops/NAME.cc` defines `Family pir::semantics::NAME::GetFamily()`, and the build finds it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "semantics/run/call.h"
#include "semantics/types/query.h"

namespace pir::semantics {

/// What a spec's `shape` key names.
struct TypeFunction {
  std::string_view name;
  void (*infer)(Query& op);
};

struct Kernel {
  /// Separated by spaces, and without "pd_op.". A kernel serves the in-place forms too.
  std::string_view ops;
  void (*compute)(Call& op);
};

struct Family {
  std::span<const TypeFunction> type_rules;
  std::span<const Kernel> kernels;
};

std::vector<Family> AllFamilies();

/// These two give null if there is none.
const TypeFunction* FindTypeFunction(std::string_view name);
const Kernel* FindKernel(const OpSpec& spec);

}  // namespace pir::semantics
