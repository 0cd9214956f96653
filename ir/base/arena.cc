#include "ir/base/arena.h"

#include <algorithm>

namespace pir {

void Arena::Reserve(size_t bytes) {
  if (bytes <= left_) return;
  next_ = AddChunk(bytes);
  left_ = bytes;
}

void* Arena::AllocateSlowly(size_t bytes) {
  constexpr size_t kSmallestChunk = size_t{4} << 10;
  constexpr size_t kChunksPerArena = 12;
  const size_t chunk = std::clamp(capacity_ / kChunksPerArena, kSmallestChunk, kHugePage);
  if (bytes > chunk / 4) return AddChunk(bytes);
  Reserve(chunk);
  return Allocate(bytes);
}

std::byte* Arena::AddChunk(size_t bytes) {
  Chunk chunk(static_cast<std::byte*>(AllocateTable(bytes)), FreeChunk{bytes});
  capacity_ += bytes;
  return chunks_.emplace_back(std::move(chunk)).get();
}

}  // namespace pir
