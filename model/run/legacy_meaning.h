// A legacy program means what it means in Paddle 2.6. Loading rewrites the ops that a later release
// computes in another way, or warns where it cannot. To be exact, the interpreter runs the ops as
// they were written, with the kernels of 2.6.
#pragma once

#include <optional>

#include <pirkit/model/model.h>

namespace pir::model {

struct ExactForm {
  /// The release whose kernels say what the ops mean.
  Release meaning;
  /// Set if this is to be run in place of the loaded model. It has no weights of its own.
  std::optional<Model> as_written = {};
};

/// `keep_numbers` rules out another program, in which `%12` would be another value.
ExactForm ExactFormOf(const Model& model, bool keep_numbers);

/// A legacy model that needed such remedies, translated straight to `release` and edited again, so
/// that no op is rewritten there and back. Its notes are those of its own remedies. None if the
/// loaded model serves as well, or if that cannot be done.
std::optional<Model> TranslatedFor(const Model& model, Release release);

}  // namespace pir::model
