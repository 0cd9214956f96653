// A place in JSON text, from which the reader takes what it expects next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

namespace pir::json {

/// Most of a file repeats earlier types and attributes, which the reader knows on sight and jumps
/// over. A JSON library would index every token first, so it gets only the text that is new.
///
/// `what` names the expected thing in an error. Errors have no location: that is `mark()`.
class Cursor {
 public:
  explicit Cursor(std::string_view text);

  /// The first character of the next token, or 0 at the end.
  [[gnu::always_inline]] char Peek() {
    while (next_ != end_ && IsSpace(*next_)) ++next_;
    return next_ != end_ ? *next_ : '\0';
  }
  /// All the text from the next token on.
  std::string_view Rest() {
    Peek();
    return {next_, end_};
  }
  /// The text from `start` to the end of what was read last.
  std::string_view Since(const char* start) const { return {start, next_}; }
  void Seek(const char* position) { next_ = position; }

  /// The start of the latest value, or the place of a fault.
  const char* mark() const { return mark_; }
  void set_mark(const char* position) { mark_ = position; }

  int64_t Integer(std::string_view what);
  /// A bool, or an integer that stands for one.
  bool Flag(std::string_view what);
  /// Valid while the cursor and its text live.
  std::string_view String(std::string_view what);
  /// Passes a value that will be read later, and gives its text. It checks only brackets and
  /// quotes.
  std::string_view Skip();
  /// Passes a value that nobody will read, and so checks all of it.
  void Ignore(size_t depth = 0);

  /// `take` must read or skip one value. Null is an empty array, as in Paddle.
  template <typename Take>
  void ForEachItem(const Take& take) {
    if (Peek() == 'n' && Rest().starts_with("null")) return Seek(next_ + 4);
    for (bool more = Open('[', ']', "an array"); more; more = Separator(']')) {
      mark_ = Rest().data();
      take();
    }
  }
  /// Likewise, given the key.
  template <typename Take>
  void ForEachField(std::string_view what, const Take& take) {
    for (bool more = Open('{', '}', what); more; more = Separator('}')) take(Key());
  }

 private:
  static bool IsSpace(char c) {
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
  }
  // Whether it stands for itself in a string.
  static bool IsPlain(char c) {
    return static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
  }
  [[gnu::always_inline]] bool Take(char wanted) {
    if (Peek() != wanted) return false;
    ++next_;
    return true;
  }
  // These tell whether an item follows.
  [[gnu::always_inline]] bool Open(char open, char close, std::string_view what) {
    if (!Take(open)) Expected(what);
    return !Take(close);
  }
  [[gnu::always_inline]] bool Separator(char close) {
    if (Take(',')) return true;
    if (!Take(close)) Malformed(close == ']' ? "',' or ']'" : "',' or '}'");
    return false;
  }
  // Nearly all keys are one or two letters, written without spaces.
  [[gnu::always_inline]] std::string_view Key() {
    const char* const at = next_;
    if (end_ - at < 6 || at[0] != '"' || !IsPlain(at[1])) return AnyKey();
    const size_t size = IsPlain(at[2]) ? 2 : 1;
    if (at[size + 1] != '"' || at[size + 2] != ':' || IsSpace(at[size + 3])) return AnyKey();
    mark_ = next_ = at + size + 3;
    return {at + 1, size};
  }
  std::string_view AnyKey();
  // From an opening quote to after the closing one. Tells whether the string holds an escape.
  bool PassString();
  void PassContainer();
  [[noreturn]] void Expected(std::string_view what);
  [[noreturn]] void Malformed(std::string_view what);

  const char* next_;
  const char* end_;
  const char* mark_;
  std::deque<std::string> unescaped_;
  // Of the long arrays and objects passed so far, so that nested ones are scanned only once.
  absl::flat_hash_map<const char*, const char*> ends_;
};

}  // namespace pir::json
