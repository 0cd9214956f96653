#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "ir/json/cursor.h"

namespace pir::json {

/// What the objects or arrays read so far stand for, by their text.
template <typename T>
class Spellings {
 public:
  /// If a known text comes next, passes it. None starts with another, so only the greatest that is
  /// not above the rest of the file can match, and where it ends need not be known.
  const T* Take(Cursor& cursor) {
    const std::string_view rest = cursor.Rest();
    if (latest_ == nullptr || !rest.starts_with(latest_->first)) {
      auto entry = known_.upper_bound(rest);
      if (entry == known_.begin()) return nullptr;
      --entry;
      if (!rest.starts_with(entry->first)) return nullptr;
      latest_ = &*entry;
    }
    cursor.Seek(rest.data() + latest_->first.size());
    return &latest_->second;
  }
  const T& Add(std::string_view text, T meaning) {
    return known_.emplace(text, std::move(meaning)).first->second;
  }

 private:
  std::map<std::string_view, T> known_;
  const std::pair<const std::string_view, T>* latest_ = nullptr;  // Neighbours are often alike.
};

}  // namespace pir::json
