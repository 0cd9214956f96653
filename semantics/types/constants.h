// Arithmetic on the elements of small constants, which type rules follow.
#pragma once

#include <string_view>

namespace pir::semantics {

/// `operation` is an argument of the rules `arithmetic` and `reduce`. The result may be unknown.
double Combined(std::string_view operation, double x, double y);

}  // namespace pir::semantics
