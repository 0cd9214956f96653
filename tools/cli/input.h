// The options with which commands read and write models.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <pirkit/model/model.h>

#include "tools/cli/command_line.h"

namespace pir::cli {

/// `--target`, `--ops`, `--keep-unknown`, `--like-paddle`, and `--params` where weights matter.
class InputOptions {
 public:
  /// For a command that needs only the program, and so never looks at weights.
  void Declare(Command& command);
  void DeclareWithWeights(Command& command);

  /// Reads the `--ops` files on first use.
  const LoadOptions& options();
  /// `path` is a file, a folder or "-". The model's notes are the caller's to report.
  Model Load(const std::string& path) { return LoadModel(path, options()); }

 private:
  LoadOptions options_ = {.find_weights = false};
  std::vector<std::string> ops_files_;
  std::string params_;
};

/// `-o`, `--force` and `--no-workarounds`.
class OutputOptions {
 public:
  void Declare(Command& command);

  const std::string& path() const { return path_; }
  bool force() const { return force_; }
  bool workarounds() const { return !no_workarounds_; }

  /// Throws `UsageError` if the output's name gives no format, or one that `--target` cannot read.
  void Check(InputOptions& input) const;
  /// Checks that, and loads the model that is to be saved, in its own release.
  Model Load(InputOptions& input, const std::string& path) const;
  /// Saves the model for `--target`, and reports its notes and those of saving.
  void Save(InputOptions& input, const Model& model) const;

 private:
  std::string path_;
  bool force_ = false;
  bool no_workarounds_ = false;
};

/// A `SaveOptions::progress` that shows a long copy if standard error is a terminal.
std::function<void(uint64_t, uint64_t)> TerminalProgress();
/// Likewise for `RunOptions::progress`.
std::function<void(uint64_t, uint64_t)> TerminalRunProgress();

/// The program as text. An error names the model's file.
std::string PrintModel(const Model& model, bool exact = false);

}  // namespace pir::cli
