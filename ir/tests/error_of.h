#pragma once

#include <string>

#include <pirkit/ir/diagnostic.h>

namespace pir {

/// The message of the error that `action` throws, for tests to match.
template <typename Action>
std::string ErrorOf(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace pir
