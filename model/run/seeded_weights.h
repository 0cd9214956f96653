// Seeded weights, with which a network of any depth stays finite and follows its input.
#pragma once

#include "model/run/session.h"

namespace pir::model {

/// Draws each weight as its use asks. Then one run on seeded feeds scales each filter and matrix
/// so that its product has elements of about 1.
void SeedWeights(Session& session);

/// The first of those steps, for the weight that `parameter` gives.
Tensor DrawWeight(const Session& session, const Operation& parameter,
                  const semantics::Memory& memory);

}  // namespace pir::model
