// Names as a model's user knows them: its inputs, outputs, parameters and legacy variables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <pirkit/ir/program.h>

namespace pir {

/// What a name stands for.
enum class Role : uint8_t {
  kInput,      ///< A feed, a data op or a keyword argument of the top block.
  kParameter,  ///< A parameter that is read or set, or a constant tensor.
  kOutput,     ///< A fetch or a shadow output.
  kVariable,   ///< Any other value of a legacy variable, or a value given by its number.
};

/// "input", "parameter", "output" or "variable".
std::string_view Name(Role role);

/// One name of one value. A value may have several, and a name several roles.
struct NamedValue {
  std::string name;
  Role role = Role::kVariable;
  /// For an output, the value that is fetched.
  Value value = {};
  /// The op that gives the name. Null for a variable or an argument.
  Operation* op = nullptr;
};

/// The names of a program as it is now. The table does not follow later changes.
///
/// Look-ups take a *reference*: a name; a role and a name, as in `output:x`; or `%12` for the
/// result that the program's text numbers so. A name that exists is never read as one of the other
/// forms.
class NameTable {
 public:
  /// `program` must outlive the table, and must not be moved meanwhile.
  explicit NameTable(const Program& program);

  /// Adds the definitions of a legacy variable, oldest first, as a parameter map lists them. Those
  /// that are erased, or that the table already has under this name, are left out.
  void AddVariable(std::string_view name, std::span<const Value> definitions);

  const Program& program() const { return *program_; }
  /// Inputs in feed order, parameters, outputs in fetch order, and then variables.
  const std::vector<NamedValue>& entries() const { return entries_; }
  /// The entries that `reference` means, in that order. Throws with the nearest names if none.
  std::vector<NamedValue> Find(std::string_view reference) const;
  /// The number that the program's text gives to a result.
  std::optional<size_t> NumberOf(Value value) const;

 private:
  void Add(NamedValue entry);
  std::vector<NamedValue> Named(std::string_view name, std::optional<Role> role) const;

  const Program* program_;
  std::vector<NamedValue> entries_;
  std::unordered_map<std::string, std::vector<size_t>> positions_;
  std::vector<Value> results_;     // By number.
  std::vector<uint32_t> numbers_;  // By value id.
};

}  // namespace pir
