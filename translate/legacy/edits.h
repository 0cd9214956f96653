// Renaming and cutting a `.pdmodel` in its own terms. Each throws `Error` if the format cannot
// express the edit, and then leaves the document in no useful state.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <pirkit/ir/enums.h>

#include "translate/legacy/document.h"

namespace pir::legacy {

struct NewNames {
  NameMap inputs;
  NameMap parameters;
  NameMap outputs;
};

/// A variable that loses one of its roles is copied for the other. One that has no role, and holds
/// a name that is now given away, gets a number.
void RenamePorts(Document& document, const NewNames& names);

/// A new input or output: one of the values that a variable has in its time.
struct CutPoint {
  enum class Time : uint8_t { kStart, kAfterOp, kFetched, kEnd };

  std::string name;
  std::string variable;
  Time time = Time::kEnd;
  /// For `kAfterOp`: the first op that may be the one to write the value.
  const wire::Op* op = nullptr;
  /// What an input is declared as.
  DataType dtype = DataType::kUndefined;
  std::vector<int64_t> dims = {};
};

/// Keeps only what computes `outputs` from `inputs`. With `keep_feeds`, the inputs are the
/// program's own, and their feed ops stay in order.
void Cut(Document& document, std::span<const CutPoint> inputs, std::span<const CutPoint> outputs,
         bool keep_feeds);

}  // namespace pir::legacy
