#pragma once

#include "translate/repair/editor.h"

namespace pir::repair {

/// Changes a variable's declared dtype, and that of the variables which got the false one from it.
/// Returns false, and does nothing, if it is right already or several ops write the variable.
bool Retype(Editor& r, Name name, DataType dtype);

}  // namespace pir::repair
