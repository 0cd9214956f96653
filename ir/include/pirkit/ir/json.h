#pragma once

#include <string>
#include <string_view>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

/// Reads the JSON that Paddle 3 saves. The file's version gives the program's release. Ops need no
/// spec, and a type or an attribute of an unknown kind is kept as an opaque one. Each op is located
/// by its byte offset. Throws `Error`.
Program ReadJson(std::string_view text);

/// Writes a program as the JSON of its release, op for op. `SaveModel` also adapts its inputs to
/// Paddle's loaders. `specs` gives only the order of attributes. Throws `Error` for what the format
/// cannot hold.
std::string WriteJson(const Program& program, const SpecTable& specs = SpecTable::Builtin());

}  // namespace pir
