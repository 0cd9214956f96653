#include <pirkit/ir/release.h>

#include "ir/base/strings.h"
#include "ir/base/version.h"

namespace pir {
namespace {

constexpr ReleaseInfo kReleases[] = {
    {Release::k2023_06, "2023.06", Syntax::kJune2023, 0},
    {Release::k2_6, "2.6", Syntax::kPaddle2, 0},
    {Release::k3_0, "3.0", Syntax::kPaddle3, 1},
    {Release::k3_1, "3.1", Syntax::kPaddle3, 2},
    {Release::k3_2, "3.2", Syntax::kPaddle3, 3},
    {Release::k3_3, "3.3", Syntax::kPaddle3, 4},
};

}  // namespace

std::span<const ReleaseInfo> AllReleases() { return kReleases; }

const ReleaseInfo& Describe(Release release) { return kReleases[static_cast<size_t>(release)]; }

std::optional<Release> FindRelease(std::string_view name) {
  for (const ReleaseInfo& info : kReleases) {
    if (info.name == name) return info.release;
  }
  return std::nullopt;
}

std::optional<Release> ReleaseOfVersion(std::string_view version) {
  if (const std::optional<Release> release = FindRelease(version)) return release;
  const size_t dot = version.rfind('.');
  if (dot == std::string_view::npos || !ParseNumber<unsigned>(version.substr(dot + 1))) return {};
  return FindRelease(version.substr(0, dot));
}

}  // namespace pir
