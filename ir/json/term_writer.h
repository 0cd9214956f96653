// Writes the types and attributes of PIR JSON.
#pragma once

#include <string>
#include <string_view>

#include <pirkit/ir/attribute.h>

namespace pir::json {

/// These throw an `Error` without a location for what the format cannot hold.
void AppendString(std::string& out, std::string_view text);
void AppendType(std::string& out, Type type);
void AppendAttribute(std::string& out, Attribute attribute);

void AppendInteger(std::string& out, int64_t value);

}  // namespace pir::json
