// The form in which the built-in specs and rules lie in a program.
//
// Tables of views and spans would be full of addresses, which the system's loader must adjust at
// every start: that took longer than translating a model. So the tables are packed as bytes, and
// the entries of a name are unpacked when it is first asked for.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "ir/base/arena.h"

namespace pir::detail {

/// Reads what the spec compiler's `Packer` wrote. A number has seven bits to a byte, lowest first.
/// A text or a list starts with its length, and a struct is what `MembersOf` gives for it.
class Unpacker {
 public:
  Unpacker(const unsigned char* start, Arena& arena) : next_(start), arena_(arena) {}

  void Read(std::string_view& text) {
    const size_t size = Number();
    text = {reinterpret_cast<const char*>(next_), size};
    next_ += size;
  }
  template <typename T>
  void Read(std::optional<T>& value) {
    if (Number() != 0) Read(value.emplace());
  }
  template <typename T>
  void Read(std::span<const T>& list) {
    const size_t size = Number();
    const std::span items(static_cast<T*>(arena_.Allocate(size * sizeof(T))), size);
    for (T& item : items) Read(*std::construct_at(&item));
    list = items;
  }
  template <typename T>
  void Read(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(Number());
    } else {
      std::apply([this](auto&... members) { (this->Read(members), ...); }, MembersOf(value));
    }
  }

 private:
  uint32_t Number() {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
      number |= (*next_ & 0x7FU) << shift;
      if (*next_++ < 0x80) return number;
    }
  }

  const unsigned char* next_;
  Arena& arena_;
};

/// Any thread may use it.
template <typename Entry>
class PackedTable {
 public:
  /// At each of `starts` lies a name and the list of its entries. The names are sorted.
  PackedTable(const unsigned char* bytes, std::span<const uint32_t> starts)
      : bytes_(bytes), starts_(starts), unpacked_(starts.size()) {}

  std::span<const Entry> Find(std::string_view name) const {
    const auto start =
        std::ranges::lower_bound(starts_, name, {}, [this](uint32_t at) { return NameAt(at); });
    if (start == starts_.end() || NameAt(*start) != name) return {};
    std::atomic<const Entries*>& entries = unpacked_[static_cast<size_t>(start - starts_.begin())];
    if (entries == nullptr) {
      const std::scoped_lock lock(unpacking_);
      if (entries == nullptr) entries = arena_.New(EntriesAt(*start));
    }
    return *entries;
  }

  std::vector<std::string_view> Names() const {
    std::vector<std::string_view> names;
    names.reserve(starts_.size());
    for (const uint32_t start : starts_) names.push_back(NameAt(start));
    return names;
  }

 private:
  using Entries = std::span<const Entry>;

  std::string_view NameAt(uint32_t start) const {
    std::string_view name;
    Unpacker(bytes_ + start, arena_).Read(name);
    return name;
  }
  Entries EntriesAt(uint32_t start) const {
    Unpacker in(bytes_ + start, arena_);
    std::string_view name;
    Entries entries;
    in.Read(name);
    in.Read(entries);
    return entries;
  }

  const unsigned char* bytes_;
  std::span<const uint32_t> starts_;
  mutable std::vector<std::atomic<const Entries*>> unpacked_;
  mutable std::mutex unpacking_;
  mutable Arena arena_;
};

}  // namespace pir::detail
