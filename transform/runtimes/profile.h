// What one runtime gets right. docs/profiles.md has the format.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/release.h>

#include "transform/runtimes/use.h"

namespace pir::transform {

/// Facts that hold together.
using Condition = std::vector<std::string>;

inline constexpr int kHighestRank = 9;

struct Profile {
  struct Op {
    /// The facts "dtype=…" and "rank=…" that a use may have, sorted.
    std::vector<std::string> types;
    /// The uses that the runtime gets wrong all the same.
    std::vector<Condition> exceptions = {};
  };

  /// As `--for` spells it, and as a message does.
  std::string name;
  std::string title;
  std::string version = {};
  /// The release whose files the runtime reads.
  Release release = kDefaultRelease;
  std::map<std::string, Op, std::less<>> ops = {};

  /// Each reason why the runtime does not take the use. An empty one says that it lacks the op.
  std::vector<Condition> Obstacles(const OpUse& use) const;
  bool Takes(const OpUse& use) const { return Obstacles(use).empty(); }
};

/// `file` names the text in messages. Throws `Error`.
Profile ReadProfile(std::string_view yaml, std::string_view file, const SpecTable& specs);

std::span<const Profile> BuiltinProfiles();

}  // namespace pir::transform
