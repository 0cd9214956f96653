// Writing a model for a runtime other than Paddle, and telling beforehand how that will go.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pirkit/model/inspect.h>

#include "model/encode.h"
#include "model/kept_legacy.h"

namespace pir::model {

/// `runtime` is the name of a built-in profile, or else the path of one. Throws `Error`.
std::shared_ptr<const transform::Profile> FindProfile(const std::string& runtime,
                                                      const SpecTable& specs);

/// The release to write `output` for: `target`, unless the runtime decides it. Throws `Error` if
/// the runtime cannot read that output. Without a runtime it is just `target`.
std::optional<Release> TargetFor(const std::string& runtime, std::optional<Release> target,
                                 const std::filesystem::path& output, const SpecTable& specs);

/// As `Encode`. If the runtime does not take every op, constants are folded first.
Encoding EncodeFor(const transform::Profile& profile, const Program& program, SaveOptions options);

/// A runtime gets the export `fitted`, since that is what its profile was measured on. But only the
/// model's own `.pdmodel` can hold calibration. So if it has some, and no op needs rewriting, this
/// gives that file, spelled as the export is.
std::optional<KeptLegacy> KeepCalibration(const Model& model, const Encoding& fitted,
                                          std::vector<Diagnostic>& warnings);

RuntimeSupport FindRuntimeSupport(const Model& model, const std::string& runtime,
                                  const Definitions& definitions);

}  // namespace pir::model
