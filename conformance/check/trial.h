// One model, run by pirkit and by an implementation.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <pirkit/model/check.h>

#include "conformance/protocol/implementation.h"

namespace pir::conformance {

/// What fits into a line of the protocol as base64, with room for the rest.
inline constexpr size_t kMostTensorBytes = kLongestMessage / 10 * 7;

struct Trial {
  enum class Finding : uint8_t {
    kUntried,  ///< The model could not be put to it.
    kAgrees,
    kOtherTypes,  ///< The numbers agree, but in another dtype, or as [1] for rank 0.
    kOtherValues,
    kNoAnswer,  ///< It refused, lacks something, crashed or hung.
  };

  Finding finding = Finding::kUntried;
  /// Why it is untried, or has no answer.
  std::string message = {};
  /// The program and its weights, as they were sent.
  Fields files = {};
  std::vector<NamedTensor> feeds = {};
  std::vector<NamedTensor> expected = {};
  std::vector<NamedTensor> actual = {};
  /// That of the first output which shows the finding.
  Gap gap = {};
};

/// Sends the trial's files and feeds, and fills in the rest from the answer.
void Try(Trial& trial, Implementation& implementation);

/// Throws unless `SaveTrial` may write there: nothing has that name, or an empty folder does.
void RequireFreeFolder(const std::filesystem::path& folder);
/// Writes the model, feeds.npz, expected.npz and actual.npz, all or none. Returns the program's
/// file.
std::filesystem::path SaveTrial(const Trial& trial, const std::filesystem::path& folder);

}  // namespace pir::conformance
