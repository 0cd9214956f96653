// pirkit's own end of the protocol.
#pragma once

#include <functional>
#include <istream>
#include <string_view>

#include "conformance/protocol/message.h"

namespace pir::conformance {

/// pirkit's answer, computed in this process.
Answer Respond(const Request& request);

/// Writes the handshake, then answers each line of `in`. Throws at a line that is no request.
void Serve(std::istream& in, const std::function<void(std::string_view)>& write);

}  // namespace pir::conformance
