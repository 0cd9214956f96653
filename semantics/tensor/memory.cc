#include "semantics/tensor/memory.h"

#include <map>
#include <mutex>
#include <new>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::semantics {

// Keeps large blocks for the next tensor, since fresh pages cost more than most kernels.
class Memory::Pool {
 public:
  explicit Pool(uint64_t limit) : limit_(limit) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { Trim(0); }

  struct Block {
    std::byte* start;
    uint64_t size;
  };

  Block Take(uint64_t size) {
    const std::scoped_lock lock(mutex_);
    if (size > limit_ - std::min(used_, limit_)) {
      throw Error(
          fmt::format("it needs {} MiB of memory, but the limit is {} MiB; --max-memory raises it",
                      ((used_ + size) >> 20) + 1, limit_ >> 20));
    }
    Block block{nullptr, size};
    if (const auto fit = spare_.lower_bound(size); fit != spare_.end() && fit->first <= 4 * size) {
      block = {fit->second, fit->first};
      spare_bytes_ -= block.size;
      spare_.erase(fit);
    } else {
      peak_ = std::max(peak_, used_ + size);
      Trim(std::min(peak_, limit_ - used_ - size));
      block.start = static_cast<std::byte*>(::operator new(size, kAlignment, std::nothrow));
      if (block.start == nullptr)
        throw Error(fmt::format("the system cannot give {} MiB of memory", size >> 20));
    }
    used_ += block.size;
    return block;
  }

  void Return(Block block) {
    const std::scoped_lock lock(mutex_);
    used_ -= block.size;
    if (block.size < kSmallestKept) return ::operator delete(block.start, kAlignment);
    spare_.emplace(block.size, block.start);
    spare_bytes_ += block.size;
  }

 private:
  static constexpr std::align_val_t kAlignment{64};
  static constexpr uint64_t kSmallestKept = 1 << 15;

  void Trim(uint64_t most) {
    for (; spare_bytes_ > most; spare_.erase(spare_.begin())) {
      spare_bytes_ -= spare_.begin()->first;
      ::operator delete(spare_.begin()->second, kAlignment);
    }
  }

  std::mutex mutex_;
  uint64_t limit_;
  uint64_t used_ = 0;
  uint64_t peak_ = 0;
  uint64_t spare_bytes_ = 0;
  std::multimap<uint64_t, std::byte*> spare_;
};

Memory::Memory(uint64_t limit) : pool_(std::make_shared<Pool>(limit)) {}

std::shared_ptr<std::byte> Memory::Allocate(uint64_t bytes) const {
  const Pool::Block block = pool_->Take(bytes);
  return {block.start, [pool = pool_, block](std::byte* /*start*/) { pool->Return(block); }};
}

}  // namespace pir::semantics
