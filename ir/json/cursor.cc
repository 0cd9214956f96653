#include "ir/json/cursor.h"

#include <algorithm>
#include <limits>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <pirkit/ir/block.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/json/term_reader.h"

namespace pir::json {
namespace {

// A region lies six levels of JSON below the one that holds it, and a term two.
constexpr size_t kMaxDepth = size_t{8} * (kMaxNesting + 16);
constexpr ptrdiff_t kLongContainer = 1024;

bool IsInScalar(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == 'E' || c == '.' || c == '-' ||
         c == '+';
}

bool IsNumber(std::string_view text) {
  const auto take = [&](std::string_view any, size_t most) {
    const size_t count = std::min({text.find_first_not_of(any), text.size(), most});
    text.remove_prefix(count);
    return count != 0;
  };
  const auto digits = [&] { return take("0123456789", text.size()); };
  take("-", 1);
  if (!take("0", 1) && !digits()) return false;
  if (take(".", 1) && !digits()) return false;
  if (!take("eE", 1)) return text.empty();
  take("+-", 1);
  return digits() && text.empty();
}

[[noreturn]] void ThrowJsonTooDeep() {
  throw Error(
      fmt::format("regions, types or attributes are nested more than {} deep", kMaxNesting));
}

}  // namespace

Cursor::Cursor(std::string_view text)
    : next_(text.data()), end_(text.data() + text.size()), mark_(next_) {}

void Cursor::Malformed(std::string_view what) {
  mark_ = next_;
  if (next_ == end_) throw Error("the JSON is cut short, or a bracket or a quote is unmatched");
  throw Error(fmt::format("malformed JSON where {} should be", what));
}

void Cursor::Expected(std::string_view what) {
  if (next_ == end_) Malformed(what);
  mark_ = next_;
  throw Error(fmt::format("expected {}", what));
}

int64_t Cursor::Integer(std::string_view what) {
  const bool is_negative = Take('-');
  const char* last = next_;
  uint64_t value = 0;
  for (; last != end_ && *last >= '0' && *last <= '9'; ++last) value = (value * 10) + (*last - '0');
  constexpr int kMostDigits = 19;
  const uint64_t greatest = uint64_t{std::numeric_limits<int64_t>::max()} + (is_negative ? 1 : 0);
  if (last == next_ || last - next_ > kMostDigits || value > greatest) Expected(what);
  if (*next_ == '0' && last - next_ > 1) Expected(what);
  if (last != end_ && IsInScalar(*last)) {
    // A tool that has only doubles writes 1 as 1.0.
    if (!std::string_view(last, end_).starts_with(".0")) Expected(what);
    last += 2;
    if (last != end_ && IsInScalar(*last)) Expected(what);
  }
  next_ = last;
  return static_cast<int64_t>(is_negative ? 0 - value : value);
}

bool Cursor::Flag(std::string_view what) {
  for (const std::string_view word : {"true", "false"}) {
    if (Peek() != word[0] || !Rest().starts_with(word)) continue;
    next_ += word.size();
    return word == "true";
  }
  return Integer(what) != 0;
}

bool Cursor::PassString() {
  bool has_escape = false;
  for (const char* at = next_ + 1; at != end_; ++at) {
    if (IsPlain(*at)) continue;
    if (*at == '"') {
      next_ = at + 1;
      return has_escape;
    }
    if (static_cast<unsigned char>(*at) < ' ') {
      if (std::all_of(at, end_, IsSpace)) break;  // An editor ended the last line.
      mark_ = at;
      throw Error("a JSON string holds a control character");
    }
    if (*at == '\\' && at + 1 != end_) {
      has_escape = true;
      ++at;
    }
  }
  next_ = end_;
  Malformed("a quote");
}

std::string_view Cursor::String(std::string_view what) {
  if (Peek() != '"') Expected(what);
  const char* const start = next_;
  if (PassString()) return unescaped_.emplace_back(Unescape(Since(start)));
  return {start + 1, next_ - 1};
}

std::string_view Cursor::AnyKey() {
  if (Peek() != '"') Malformed("a key");
  const std::string_view key = String("a key");
  if (!Take(':')) Malformed("':'");
  mark_ = Rest().data();
  return key;
}

void Cursor::PassContainer() {
  if (const auto known = ends_.find(next_); known != ends_.end()) return Seek(known->second);
  absl::InlinedVector<const char*, 16> starts;
  do {
    const char c = Peek();
    if (c == '"') {
      PassString();
    } else if (c == '[' || c == '{') {
      if (starts.size() == kMaxDepth) ThrowJsonTooDeep();
      starts.push_back(next_++);
    } else if (c == ',' || c == ':' || IsInScalar(c)) {
      ++next_;
    } else {
      const bool is_array = *starts.back() == '[';
      if (!Take(is_array ? ']' : '}')) Malformed(is_array ? "a value or ']'" : "a value or '}'");
      if (next_ - starts.back() >= kLongContainer) ends_.emplace(starts.back(), next_);
      starts.pop_back();
    }
  } while (!starts.empty());
}

std::string_view Cursor::Skip() {
  const char first = Peek();
  const char* const start = next_;
  if (first == '"') {
    PassString();
  } else if (first == '[' || first == '{') {
    PassContainer();
  } else {
    next_ = std::find_if_not(next_, end_, IsInScalar);
    if (next_ == start) Malformed("a value");
  }
  return Since(start);
}

void Cursor::Ignore(size_t depth) {
  if (depth == kMaxDepth) ThrowJsonTooDeep();
  const char first = Peek();
  if (first == '"') {
    String("a string");
  } else if (first == '[') {
    ForEachItem([&] { Ignore(depth + 1); });
  } else if (first == '{') {
    ForEachField("an object", [&](std::string_view /*key*/) { Ignore(depth + 1); });
  } else {
    const std::string_view word = Skip();
    if (word == "true" || word == "false" || word == "null" || IsNumber(word)) return;
    if (next_ != end_) Seek(word.data());  // At the end, it is more likely cut short.
    Malformed("a value");
  }
}

}  // namespace pir::json
