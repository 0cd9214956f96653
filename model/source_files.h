// The files of a model's weights, as they were when it was loaded.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <pirkit/model/model.h>

#include "model/input_file.h"

namespace pir::detail {

/// A combined file is held open, so it can still be read once another has taken its name. Copies of
/// a model share this, from any thread.
class SourceFiles {
 public:
  explicit SourceFiles(const Model& loaded);

  /// The bytes of the `.pdiparams.info`; empty if there was none.
  const std::string& info() const { return info_; }
  /// For weights by name: whether some may be a quantiser's scales, which have shapes of their own.
  bool may_have_scales() const { return may_have_scales_; }
  /// Throws if the file is one of these, and can no longer be read as it was.
  std::shared_ptr<const model::InputFile> Open(const std::filesystem::path& path) const;
  /// Holds a file open from now on, as it is about to be replaced.
  void Hold(const std::filesystem::path& path);

 private:
  struct Entry {
    model::Stamp stamp;
    std::shared_ptr<const model::InputFile> held = {};
  };

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, Entry> entries_;
  std::string info_;
  bool may_have_scales_ = false;
};

}  // namespace pir::detail

namespace pir::model {

/// Opens a file of these weights as it was when they were loaded, or any other file as it is.
std::shared_ptr<const InputFile> OpenSource(const Weights& weights,
                                            const std::filesystem::path& path);

/// Throws if the file has been written to since it was opened.
void RefuseChanged(const InputFile& file);

}  // namespace pir::model
