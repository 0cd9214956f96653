#include "ir/json/repeated_keys.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/base/hash.h"
#include "ir/json/cursor.h"

namespace pir::json {
namespace {

class Blanker {
 public:
  explicit Blanker(std::string_view text) : text_(text), in_(text), blanked_(text) {}

  std::string Run() && {
    in_.Ignore();  // That bounds the depth.
    in_.Seek(text_.data());
    Visit();
    return std::move(blanked_);
  }

 private:
  size_t Here() { return static_cast<size_t>(in_.Rest().data() - text_.data()); }

  void Visit() {
    if (in_.Peek() == '[') return in_.ForEachItem([&] { Visit(); });
    if (in_.Peek() == '{') return VisitObject();
    in_.Skip();
  }

  void VisitObject() {
    std::vector<size_t> starts;  // Of each field's key.
    TextMap<size_t> latest;
    size_t end = Here();
    in_.ForEachField("an object", [&](std::string_view key) {
      starts.push_back(text_.find('"', end));
      if (const auto [entry, is_new] = latest.try_emplace(key, starts.size() - 1); !is_new) {
        const size_t field = std::exchange(entry->second, starts.size() - 1);
        std::fill(blanked_.data() + starts[field], blanked_.data() + starts[field + 1], ' ');
      }
      Visit();
      end = Here();
    });
  }

  std::string_view text_;
  Cursor in_;
  std::string blanked_;
};

}  // namespace

std::string BlankOverriddenFields(std::string_view text) { return Blanker(text).Run(); }

}  // namespace pir::json
