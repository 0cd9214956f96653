// The options with which commands run models.
#pragma once

#include <string>
#include <vector>

#include <pirkit/model/run.h>

#include "tools/cli/command_line.h"

namespace pir::cli {

/// `--feeds`, `--feed`, `--input-shape`, `--outputs`, `--seed`, `--random-weights`, `--threads` and
/// the limits.
class RunningOptions {
 public:
  void Declare(Command& command);

  /// Its `progress` wipes its line when the last copy goes. Throws `UsageError`.
  RunOptions options() const;
  std::vector<NamedTensor> ReadFeeds() const;
  /// The files that `ReadFeeds` reads.
  std::vector<std::string> files() const;

 private:
  std::string feeds_;
  std::vector<std::string> single_feeds_;
  std::vector<std::string> shapes_;
  std::vector<std::string> outputs_;
  std::string seed_;
  std::string max_memory_;
  std::string max_steps_;
  int threads_ = 0;
  bool random_weights_ = false;
};

}  // namespace pir::cli
