// Adding a user's op specs and translation rules to the built-in ones.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include <pirkit/ir/spec_table.h>

namespace pir {

/// Opaque to users.
class RuleTable;

/// Op specs and translation rules: the built-in ones, and any that a user adds from YAML.
class Definitions {
 public:
  /// The built-in definitions. Costs nothing.
  Definitions() = default;

  /// Adds the entries of a file, which hide earlier ones of the same name. Throws `Error` with the
  /// line of a fault, and then adds nothing.
  void Load(const std::filesystem::path& path);
  /// Likewise from memory. `file` names the text in messages.
  void LoadText(std::string_view yaml, std::string_view file);

  /// For the options that take specs. Valid while this object or a copy of it lives.
  const SpecTable& specs() const;
  /// For the translator.
  const RuleTable& rules() const;

 private:
  struct Layer;
  std::shared_ptr<const Layer> top_;
};

}  // namespace pir
