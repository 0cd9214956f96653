#pragma once

#include "translate/rewrite/rewriter.h"

namespace pir::rewrite {

/// Changes a variable's declared dtype, and that of the variables which got the false one from it.
/// Returns false, and does nothing, if it is right already or several ops write the variable.
bool Retype(Rewriter& r, Name name, DataType dtype);

}  // namespace pir::rewrite
