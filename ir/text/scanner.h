// A cursor over program text. It has no token stream, because what a token is depends on the place:
// `2x3xf32` is three, and a bare string of the June 2023 syntax is one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "ir/text/syntax.h"

namespace pir::text {

/// Something wrong at an offset of the text. The parser throws it to abandon an op.
struct Fault {
  size_t offset;
  std::string message;
};

/// Unless noted, a method first skips white space and comments.
class Scanner {
 public:
  explicit Scanner(std::string_view text, Style style = Style::kPaddle3)
      : text_(text), style_(style) {}

  Style style() const { return style_; }
  /// Where the next token starts.
  size_t Here() {
    if (next_ < text_.size() && MayStartGap(text_[next_])) Skip();
    return next_;
  }
  void Seek(size_t offset) { next_ = token_end_ = offset; }
  /// The text from the next token on.
  std::string_view Rest() { return text_.substr(Here()); }
  /// The text from `offset` to the end of the last token.
  std::string_view Since(size_t offset) const { return text_.substr(offset, token_end_ - offset); }
  bool AtEnd() { return Here() == text_.size(); }
  /// The next character, or 0 at the end.
  char Peek() { return AtEnd() ? '\0' : text_[next_]; }
  /// Whether the next token is on a later line than the last.
  bool LineEnded();
  /// Whether `c` follows the last token directly.
  bool Touches(char c) const { return token_end_ < text_.size() && text_[token_end_] == c; }

  std::string_view Take(size_t length) {
    const std::string_view token = Rest().substr(0, length);
    if (!token.empty()) Seek(next_ + token.size());
    return token;
  }
  template <typename Test>
  std::string_view TakeWhile(const Test& test) {
    const std::string_view rest = Rest();
    size_t length = 0;
    while (length < rest.size() && test(rest[length])) ++length;
    return Take(length);
  }
  bool Accept(char c) { return Peek() == c && !Take(1).empty(); }
  bool Accept(std::string_view token) {
    return Rest().starts_with(token) && !Take(token.size()).empty();
  }
  /// `purpose` completes the message: "expected ':' after the attributes".
  void Expect(std::string_view token, std::string_view purpose) {
    if (!Accept(token)) Expected("'" + std::string(token) + "' " + std::string(purpose));
  }
  /// Calls `item` for each entry of a list with commas, and then takes `close`.
  template <typename Item>
  void List(char close, std::string_view what, const Item& item) {
    if (Accept(close)) return;
    do item();
    while (Accept(','));
    if (!Accept(close)) Expected(std::string("',' or '") + close + "' in " + std::string(what));
  }

  /// Empty if no word is next.
  std::string_view Word() { return TakeWhile(IsWordChar); }
  template <typename T>
  T Integer(std::string_view what) {
    const size_t start = Here();
    const std::string_view digits = TakeWhile([](char c) { return IsDigit(c) || c == '-'; });
    if (digits.empty()) Expected(what);
    if (const auto number = ParseNumber<T>(digits)) return *number;
    throw Fault{start, Quote(digits) + " is not in the range of " + std::string(what)};
  }
  /// The contents of the string in quotes that is next. Valid until the next call.
  std::string_view String();
  /// Takes text from the `<` or `{` that is next to its partner on the same line.
  void Bracketed();

  /// Throws "expected WHAT, found …". If a line ends here, the fault is put at its end.
  [[noreturn]] void Expected(std::string_view what);
  /// The next token, for a message.
  std::string Found();

 private:
  static bool MayStartGap(char c) { return IsSpace(c) || c == '/' || c == '\xC2' || c == '\xE3'; }
  void Skip();
  size_t PlainStringEnd(size_t open) const;
  std::string_view ExactString(size_t open);

  std::string_view text_;
  Style style_;
  size_t next_ = 0;
  size_t token_end_ = 0;
  std::string string_;
};

/// Turns offsets into lines and columns.
class LineMap {
 public:
  explicit LineMap(std::string_view text);

  /// The column counts bytes.
  Location Locate(size_t offset) const;
  /// The fault with its line and a caret. The column counts characters.
  Diagnostic Explain(const Fault& fault, const std::string& file) const;

 private:
  std::string_view text_;
  std::vector<size_t> starts_;
};

}  // namespace pir::text
