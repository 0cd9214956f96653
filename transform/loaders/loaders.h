// What Paddle 3's loaders and passes rely on in JSON, beyond the definitions of the ops.
#pragma once

#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "transform/engine/driver.h"

namespace pir::transform {

/// Brings a program, and above all a translated one, to the form of Paddle 3's own exports. The
/// log's entries say what a loader would have done without each change.
void AdaptToLoaders(Program& program, const SpecTable& specs, Log& log);

/// A translation writes in place wherever the legacy program used a variable twice. But Paddle 3
/// shares a tensor between a loop and its caller, and does not order such a write after the other
/// readers. So each write whose old value is not read afterwards gets a tensor of its own, and a
/// loop starts from copies of the values that others can see.
void WriteOutOfPlace(Driver& driver);

/// Paddle writes the `number` of an op on float32 as a float32, except for a fill value. Its
/// predictor's passes crash on another width, and Paddle2ONNX takes it for 0.
void NarrowNumbers(Program& program, const SpecTable& specs);

/// Gives each parameter so named that dtype, and casts it to the declared one for its readers.
void DeclareAsStored(Program& program,
                     const absl::flat_hash_map<std::string_view, DataType>& dtypes);

}  // namespace pir::transform
