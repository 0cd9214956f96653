// The options with which commands read and write models.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <pirkit/model/convert.h>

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

/// `-o`, `--for`, `--force` and `--no-workarounds`.
class OutputOptions {
 public:
  void Declare(Command& command);

  /// Completes `options` from the command line, converts `file`, and reports the notes. Throws
  /// `UsageError` if the output's name gives no format, or one that `--target` cannot read.
  int Convert(InputOptions& input, const std::string& file, ConvertOptions options) const;

 private:
  std::string path_;
  std::string runtime_;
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
