#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace pir {

/// A release of Paddle, oldest first. It selects the op definitions and the text syntax.
enum class Release : uint8_t { k2023_06, k2_6, k3_0, k3_1, k3_2, k3_3 };

/// What a legacy program or plain 3.x text counts as.
inline constexpr Release kDefaultRelease = Release::k3_3;

enum class Syntax : uint8_t { kJune2023, kPaddle2, kPaddle3 };

struct ReleaseInfo {
  Release release;
  std::string_view name;  ///< As `--target` spells it.
  Syntax syntax;
  int json_version;  ///< 0 for a release without the JSON format.
};

/// Every release, oldest first.
std::span<const ReleaseInfo> AllReleases();
const ReleaseInfo& Describe(Release release);
std::optional<Release> FindRelease(std::string_view name);

}  // namespace pir
