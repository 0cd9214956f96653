#include "tools/cli/running.h"

#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <pirkit/model/convert.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

uint64_t WholeNumber(std::string_view option, std::string_view text) {
  const std::optional<uint64_t> number = ParseNumber<uint64_t>(text);
  if (!number) throw UsageError(fmt::format("{}: {} is not a whole number", option, Quote(text)));
  return *number;
}

// "512M", "1.5GiB", or a bare number of bytes.
uint64_t ByteCount(std::string_view text) {
  const std::string lower = Lowercase(text);
  const size_t end = std::min(lower.find_first_of("kmgtb"), lower.size());
  std::string_view unit = std::string_view(lower).substr(end);
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  if (power > 0) unit.remove_prefix(1);
  const double bytes = std::ldexp(ParseNumber<double>(Trim(text.substr(0, end))).value_or(0),
                                  10 * static_cast<int>(power));
  if (std::isnan(bytes) || bytes < 1 || (!unit.empty() && unit != "b" && unit != "ib")) {
    throw UsageError(
        fmt::format("--max-memory: {} is not a size such as 512M or 16G", Quote(text)));
  }
  return static_cast<uint64_t>(std::min(bytes, 0x1p62));
}

std::pair<std::string, std::string> NameAndFile(const std::string& feed) {
  const size_t equals = feed.find('=');
  if (equals == std::string::npos || equals == 0)
    throw UsageError(fmt::format("a feed is written NAME=FILE.npy, not {}", Quote(feed)));
  return {feed.substr(0, equals), feed.substr(equals + 1)};
}

}  // namespace

void RunningOptions::Declare(Command& command) {
  command.Option("--feeds", "F.npz", feeds_, "The inputs, by name; by default seeded ones");
  command.Option("--feed", "NAME=F.npy", single_feeds_,
                 "One input; NAME@lod gives its sequence offsets");
  command.Option("--input-shape", "NAME=1,3,640,640", shapes_, "The sizes of a seeded input");
  command.Option("--outputs", "A,B", outputs_,
                 "The values to compute, inner ones too; by default the model's outputs");
  command.Option("--seed", "N", seed_,
                 "For seeded inputs and weights, and for random ops; by default 0");
  command.Flag("--random-weights", random_weights_,
               "Uses seeded weights in place of the model's own");
  command.Option("--threads", "N", threads_, "By default one for each processor");
  command.Option("--max-memory", "SIZE", max_memory_,
                 fmt::format("The limit on the memory for values; by default {}G",
                             RunOptions().max_memory >> 30));
  command.Option(
      "--max-steps", "N", max_steps_,
      fmt::format("The limit on the turns of all loops; by default {}", RunOptions().max_steps));
}

RunOptions RunningOptions::options() const {
  RunOptions options{
      .random_weights = random_weights_, .threads = threads_, .progress = TerminalRunProgress()};
  if (!seed_.empty()) options.seed = WholeNumber("--seed", seed_);
  if (!max_steps_.empty()) options.max_steps = WholeNumber("--max-steps", max_steps_);
  if (!max_memory_.empty()) options.max_memory = ByteCount(max_memory_);
  for (const std::string& list : outputs_) {
    const std::vector<std::string_view> names = Split(list, ",");
    if (names.empty()) throw UsageError("--outputs needs at least one name");
    options.outputs.insert(options.outputs.end(), names.begin(), names.end());
  }
  if (!shapes_.empty() && !files().empty())
    throw UsageError("--input-shape is for seeded inputs; feeds have their own shapes");
  try {
    for (const std::string& text : shapes_) options.input_shapes.push_back(ParseInputShape(text));
  } catch (const Error& error) {
    throw UsageError(error.diagnostics());
  }
  return options;
}

std::vector<NamedTensor> RunningOptions::ReadFeeds() const {
  std::vector<NamedTensor> feeds;
  if (!feeds_.empty()) feeds = ReadNpz(feeds_, options().max_memory);
  for (const std::string& feed : single_feeds_) {
    const auto [name, file] = NameAndFile(feed);
    // It takes the place of the archive's.
    std::erase_if(feeds,
                  [&feed](const NamedTensor& other) { return feed.starts_with(other.name + '='); });
    try {
      feeds.push_back({name, model::DecodeNpy(ReadFile(file))});
    } catch (const Error& error) {
      throw Error(fmt::format("the feed {}: {}", Quote(name), error.diagnostics()[0].message), {},
                  DisplayName(file));
    }
  }
  return feeds;
}

std::vector<std::string> RunningOptions::files() const {
  std::vector<std::string> files;
  if (!feeds_.empty()) files.push_back(feeds_);
  for (const std::string& feed : single_feeds_) files.push_back(NameAndFile(feed).second);
  return files;
}

}  // namespace pir::cli
