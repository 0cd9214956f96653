// Lets every valid case grade an implementation that only reads models.
#pragma once

#include <vector>

#include "conformance/cases/case.h"

namespace pir::conformance {

/// Whether its only kind is `graph`.
bool IsReader(const Hello& hello);

/// The case's program as a `graph` request, in each of the reader's formats that can hold it. None
/// if the program is invalid.
std::vector<Request> GraphRequests(const Case& test, const Hello& reader);

}  // namespace pir::conformance
