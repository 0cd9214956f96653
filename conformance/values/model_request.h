// Puts a program into the release and the format that an implementation reads.
#pragma once

#include <functional>
#include <string_view>

#include <pirkit/ir/program.h>
#include <pirkit/semantics/tensor.h>

#include "conformance/protocol/message.h"
#include "model/encode.h"

namespace pir::conformance {

inline constexpr std::string_view kFeedPrefix = "feed:";
inline constexpr std::string_view kParamPrefix = "param:";
inline constexpr std::string_view kFetchPrefix = "fetch:";

/// The handshake's first format, or else that of `release`: "json" or "pdmodel".
std::string_view FormatFor(const Hello& hello, Release release);

/// JSON for the program's own release holds its very ops. Throws `Error` if the conversion fails or
/// warns.
model::Encoding EncodeFaithfully(const Program& program, Release release, std::string_view format);

/// The input `json` or `pdmodel`, and `params` if the program has weights and `weight` is given.
Fields ModelInputs(const model::Encoding& encoding, std::string_view format,
                   const std::function<Tensor(const Weight&)>& weight = {});

}  // namespace pir::conformance
