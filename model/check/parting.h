// Says why the outputs of two runs differ, and at which op that began.
#pragma once

#include <span>

#include <pirkit/model/check.h>

#include "model/run/session.h"

namespace pir::model {

/// One of the two models, with its inputs, and its output for each of the report's.
struct Side {
  Session session;
  std::vector<Tensor> inputs = {};
  std::vector<size_t> columns = {};
};

/// `value` is one of the op's results, or null. `names` are those of the op's program.
OpPlace PlaceOf(const Model& model, const NameTable& names, const Operation& op, Value value);

/// Sets the agreement of each output of `report`, which has their gaps, and the parting.
void ExplainGaps(Side& a, Side& b, CheckReport& report);

}  // namespace pir::model
