// Batches of images, whose channels come first or last as the op's `data_format` says.
#pragma once

#include <string_view>

#include "semantics/run/call.h"
#include "semantics/types/query.h"

namespace pir::semantics {

/// Among `rank` axes, which are at least 2.
size_t ChannelAxis(const OpView& op, size_t rank);

// For type rules.

struct Images {
  Size batch;
  Size channels;
  Sizes extent;
};

/// The first operand. The rule's argument, if any, says how many spatial axes it has.
Images ReadImages(const Query& op);
void SetImages(Query& op, const Images& images);
/// A setting with a positive entry for each of `count` axes.
Sizes PerAxis(const Query& op, std::string_view name, size_t count);

// For kernels, which compute with the channels first.

Tensor ChannelsFirst(const Call& op, const Tensor& images);
Dims ChannelsFirst(const Call& op, Dims shape);
/// Takes `images` with their channels first, and gives them the op's layout and the result's dtype.
void SetImages(Call& op, const Tensor& images, size_t index = 0);

}  // namespace pir::semantics
