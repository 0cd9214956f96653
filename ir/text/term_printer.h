// Prints the terms inside an op: types, attributes and strings.
#pragma once

#include <string_view>

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/type.h>

#include "ir/text/output.h"
#include "ir/text/syntax.h"

namespace pir::text {

void PrintType(Output& out, Type type, Style style);
void PrintAttribute(Output& out, Attribute attribute, Style style);
/// A string in double quotes.
void PrintQuoted(Output& out, std::string_view text, Style style);
/// A float of plain text: six digits, as a C++ stream prints it.
void PrintRounded(Output& out, double value);

}  // namespace pir::text
