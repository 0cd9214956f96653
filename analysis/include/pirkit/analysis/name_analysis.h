// Paddle's name analysis, with its namespace, signatures and behaviour. Where Paddle crashes, these
// throw `Error`. They know nothing of feeds' and fetches' names as such; `NameTable` does.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <pirkit/ir/program.h>

namespace pir::utils::name_analysis {

/// The name by which a value enters: the keyword of an argument or `arg_<index>`, or the name of a
/// parameter, a `pd_op.data` or a constant tensor.
std::optional<std::string> GetValueInputName(Value value);
/// A name for each use by `builtin.shadow_output` or `builtin.set_parameter`, newest use first.
std::vector<std::string> GetValueOutputNames(Value value);
/// The input name, then the output names. Repeats stay.
std::vector<std::string> GetValueAllNames(Value value);
/// The first of all names.
std::optional<std::string> TryGetValueFirstName(Value value);
/// Likewise, but throws if there is none.
std::string GetValueFirstName(Value value);
/// Whether the value has at most one distinct name.
bool HasOnlyOneValueName(Value value);

// The three look-ups by name see only the top block and take constant time. Each gives the null
// value if nothing matches, and throws if two ops do.

/// The result of a `builtin.parameter`.
Value GetParameterValueByName(const Program& program, const std::string& name);
/// The operand of a `builtin.shadow_output`, or the result of a data, feed or fetch op.
Value GetOutputValueByName(const Program& program, const std::string& name);
/// The operand of a `builtin.shadow_output`, or the result of a lowered data op.
Value GetValueByNameInPhiKernelProgram(const Program& program, const std::string& name);

/// The top block's parameters. Of two with one name, the later counts.
std::unordered_map<std::string, Value> GetAllParameterValues(const Program& program);
/// The top block's arguments and results, each under its first name. The later of two counts.
std::unordered_map<std::string, Value> GetAllNamedValues(const Program& program);

/// Sets the input name of a parameter or data result. For any other result, sets the name of its
/// newest use, and throws unless that is a `builtin.shadow_output`. Allows a name that is taken.
void SetValueName(Value value, std::string name);
/// Sets the input name and every output name, and maps each name that changed to `new_name`. A
/// keyword argument of `block` is erased, and its uses move to the argument called `new_name`,
/// which is added if there is none. Other arguments keep their input name. Allows a name that is
/// taken.
std::map<std::string, std::string> RenameValue(Value value, const std::string& new_name,
                                               Block* block);

}  // namespace pir::utils::name_analysis
