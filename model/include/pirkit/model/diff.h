// Comparing two models by structure, as `pirkit diff` does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pirkit/model/model.h>

namespace pir {

/// The first place where two programs part.
struct ProgramDifference {
  struct Side {
    std::string file;
    /// The op as it prints. Empty if this program lacks it.
    std::string op = {};
    Location location = {};
  };

  std::string message;
  Side first;
  Side second;
  /// The message, and then for each program the op among its neighbours.
  std::string explanation;
};

struct WeightDifference {
  std::string name;
  /// A sentence that names the weight.
  std::string message;
};

struct ModelDifference {
  /// False if a model is plain text, so that only what such text shows was compared.
  bool is_exact = true;
  std::optional<ProgramDifference> program = {};
  std::vector<WeightDifference> weights = {};

  bool is_same() const { return !program && weights.empty(); }
};

struct DiffOptions {
  /// Also compares the parameters of one name, bit by bit and in constant memory.
  bool weights = false;
  /// What messages call the models. By default, their files.
  std::string first_name = {};
  std::string second_name = {};
};

/// As `Compare`, and a legacy program's calibration counts too. Throws `Error` if weights are to be
/// compared and a model came without.
ModelDifference Diff(const Model& first, const Model& second, const DiffOptions& options = {});

}  // namespace pir
