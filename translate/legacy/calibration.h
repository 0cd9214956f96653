// What a quantiser has measured and noted on an op. Only int8 inference reads it, and PIR's ops
// have no place for it.
#pragma once

#include "translate/legacy/program.h"

namespace pir::legacy {

bool IsCalibration(const Attr& attr);
bool HasCalibration(const Program& program);

}  // namespace pir::legacy
