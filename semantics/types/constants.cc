#include "semantics/types/constants.h"

#include <algorithm>
#include <cmath>

#include "semantics/types/facts.h"

namespace pir::semantics {

double Combined(std::string_view operation, double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return kUnknownElement;
  if (operation == "add") return x + y;
  if (operation == "subtract") return x - y;
  if (operation == "multiply") return x * y;
  if (operation == "maximum") return std::max(x, y);
  if (operation == "minimum") return std::min(x, y);
  // Releases differ in how they round a negative quotient.
  if (x < 0 || y <= 0) return kUnknownElement;
  if (operation == "divide") return x / y;
  if (operation == "floor_divide") return std::floor(x / y);
  return operation == "remainder" ? std::fmod(x, y) : kUnknownElement;
}

}  // namespace pir::semantics
