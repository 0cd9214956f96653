// Reading and writing `.pdmodel` bytes.
#pragma once

#include <string>
#include <string_view>

#include "translate/legacy/program.h"

namespace pir::legacy {

/// Reads a program as views of `bytes`, without `op_callstack` attributes. Throws if the bytes are
/// no program, or if its blocks do not form a tree.
Program Read(std::string_view bytes);

/// Writes whatever `program` holds, valid or not.
std::string Write(const Program& program);

/// One attribute's message.
std::string Encode(std::string_view name, const AttrValue& value);

}  // namespace pir::legacy
