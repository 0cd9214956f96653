// A text form of legacy programs, for cases and tests. docs/cases.md gives the grammar.
//
//   var x, y: f32[-1,8] stop_gradient
//   scale(X=x, ScaleTensor=[]) -> (Out=y) {scale=2.0, bias=0.0, bias_after_scale=true}
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "translate/legacy/program.h"

namespace pir::legacy {

/// Checks the syntax only, so that the text can describe an invalid program. The result does not
/// refer to `text`. Errors count lines from `first_line`.
Program ParseText(std::string_view text, uint32_t first_line = 1);

/// Loses nothing that `Write` keeps, except the payload of a NaN.
std::string PrintText(const Program& program);

}  // namespace pir::legacy
