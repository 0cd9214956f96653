// Running two models on the same feeds, and finding where they part.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pirkit/model/run.h>

namespace pir {

/// How two models compare, from best to worst.
enum class Agreement : uint8_t {
  kSame,  ///< Floats are within a relative 1e-3 plus 1e-4 of the largest, and all else is equal.
  kRounding,   ///< They are further apart, but only by rounding that has grown or has broken a tie.
  kRandom,     ///< They differ only in what random ops drew.
  kDifferent,  ///< They compute different things.
};

/// "same", "rounding", "random" or "different".
std::string_view Name(Agreement agreement);

/// How far two tensors are apart.
struct Gap {
  /// As in "float32[2,3]". The members below are set only if the two are equal.
  std::string types[2];
  /// How many elements are beyond the tolerance of `kSame`.
  int64_t count = 0;
  /// The largest absolute error, its place, and the two elements there.
  double error = 0;
  std::vector<int64_t> place = {};
  double elements[2] = {};
};

/// An op of one of the two models.
struct OpPlace {
  std::string file;
  Location location;
  /// "pd_op.add", and for a legacy program also "elementwise_add".
  std::string op;
  std::string legacy_op = {};
  /// Its result, as in "%12", and the variable of a legacy program. Either may be empty.
  std::string value = {};
  std::string variable = {};
};

/// What `Check` finds. Each pair has the first model's member first.
struct CheckReport {
  struct Output {
    std::string names[2];
    Agreement agreement;
    Gap gap;
  };
  struct Parting {
    OpPlace ops[2];
    Gap gap = {};
    /// What differs there: a weight, an attribute, a constant.
    std::vector<std::string> causes = {};
  };

  Agreement agreement = Agreement::kSame;
  std::vector<Output> outputs = {};
  /// The first op at which the two part, unless they are the same.
  std::optional<Parting> parting = {};
  std::vector<std::string> notes = {};

  /// What `pirkit check` prints.
  std::string ToString() const;
  std::string ToJson() const;
};

/// Matches inputs and outputs by name, or else by column. The feeds go by the names of `a`. If
/// neither model has weights, both get the same seeded ones. Throws `Error` if one cannot run.
CheckReport Check(const Model& a, const Model& b, std::span<const NamedTensor> feeds = {},
                  const RunOptions& options = {});

}  // namespace pir
