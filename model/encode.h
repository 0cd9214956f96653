// The bytes of a program in each format.
#pragma once

#include <string>
#include <vector>

#include <pirkit/model/model.h>

#include "transform/engine/log.h"
#include "transform/runtimes/profile.h"

namespace pir::model {

struct Encoding {
  std::string bytes;
  /// What Paddle will expect in the weights file of these bytes.
  std::vector<Weight> weights = {};
  std::vector<Diagnostic> notes = {};
  /// All that the patterns did, of which `notes` is what a user should know.
  transform::Log log = {};
};

/// The format for an output. Throws if its name gives none, or if `target` cannot read that one.
Format OutputFormat(const std::filesystem::path& path, std::optional<Release> target);

/// The program as `SaveModel` writes it, for Paddle or else for the runtime of `profile`. Throws
/// `Error`.
Encoding Encode(const Program& program, Format format, const SaveOptions& options,
                const transform::Profile* profile = nullptr);

}  // namespace pir::model
