#include "ir/text/scanner.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include <fmt/format.h>

namespace pir::text {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsContinuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

// Whether an attribute's value can end just before `rest`.
bool EndsValue(std::string_view rest) {
  const size_t next = rest.find_first_not_of(" \t");
  return next != kNone && std::string_view(",]}>").find(rest[next]) != kNone;
}

// The length of a no-break or an ideographic space, as web pages indent with, or else 0.
size_t PastedSpace(std::string_view rest) {
  return rest.starts_with("\xC2\xA0") ? 2 : rest.starts_with("\xE3\x80\x80") ? 3 : 0;
}

// Appends `text` with a stand-in for whatever a terminal should not get, and returns its width.
size_t AppendVisible(std::string_view text, std::string& out) {
  size_t width = 0;
  while (!text.empty()) {
    const size_t length = Utf8Length(text);
    const auto byte = static_cast<unsigned char>(text.front());
    if (length == 0 || byte < 0x20 || byte == 0x7F) {
      out += byte == '\t' ? ' ' : '?';
    } else {
      out += text.substr(0, length);
    }
    width += length > 0 && byte >= 0xE3 ? 2 : 1;  // From U+3000 on, most characters are wide.
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return width;
}

}  // namespace

void Scanner::Skip() {
  while (next_ < text_.size()) {
    if (IsSpace(text_[next_])) {
      ++next_;
    } else if (const size_t length = PastedSpace(text_.substr(next_))) {
      next_ += length;
    } else if (text_.substr(next_).starts_with("//")) {
      next_ = std::min(text_.find('\n', next_), text_.size());
    } else {
      return;
    }
  }
}

// Paddle escapes quotes but not backslashes, so `\"` may also be a last backslash and the closing
// quote. It is read so only where the usual reading leaves the string without a proper end.
size_t Scanner::PlainStringEnd(size_t open) const {
  size_t fallback = kNone;
  size_t quote = text_.find('"', open + 1);
  for (; quote != kNone && text_[quote - 1] == '\\'; quote = text_.find('"', quote + 1)) {
    if (fallback == kNone && EndsValue(text_.substr(quote + 1))) fallback = quote;
  }
  if (quote != kNone && EndsValue(text_.substr(quote + 1))) return quote;
  if (fallback != kNone) return fallback;
  if (quote != kNone && text_.substr(open, quote - open).find('\n') == kNone) return quote;
  throw Fault{open, "this string has no closing quote"};
}

std::string_view Scanner::ExactString(size_t open) {
  string_.clear();
  for (size_t i = open + 1; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == '"') {
      Seek(i + 1);
      return string_;
    }
    if (text_[i] != '\\') {
      string_ += text_[i];
      continue;
    }
    const std::string_view escape = text_.substr(i + 1, 3);
    const char* const first = escape.data();
    uint8_t byte = 0;
    if (escape.starts_with('"') || escape.starts_with('\\') || escape.starts_with('n')) {
      string_ += escape[0] == 'n' ? '\n' : escape[0];
      i += 1;
    } else if (escape.size() == 3 && escape[0] == 'x' &&
               std::from_chars(first + 1, first + 3, byte, 16).ptr == first + 3) {
      string_ += static_cast<char>(byte);
      i += 3;
    } else {
      throw Fault{i, R"(unknown escape; exact text has \", \\, \n and \x with two hex digits)"};
    }
  }
  throw Fault{open, "this string has no closing quote"};
}

std::string_view Scanner::String() {
  if (Peek() != '"') Expected("a string in double quotes");
  const size_t open = next_;
  if (style_ == Style::kExact) return ExactString(open);
  const size_t close = PlainStringEnd(open);
  Seek(close + 1);
  const std::string_view raw = text_.substr(open + 1, close - open - 1);
  if (raw.find('"') == kNone && raw.find('\r') == kNone) return raw;
  string_.clear();
  for (size_t i = 0; i < raw.size(); ++i) {
    const std::string_view pair = raw.substr(i, 2);
    if (pair != "\\\"" && pair != "\r\n") string_ += raw[i];
  }
  return string_;
}

void Scanner::Bracketed() {
  const char open = Peek();
  const char close = open == '<' ? '>' : '}';
  size_t depth = 0;
  for (size_t i = next_; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == open) ++depth;
    if (text_[i] == close && text_.substr(i - 1, 2) != "->" && --depth == 0) return Seek(i + 1);
  }
  throw Fault{next_, fmt::format("this '{}' has no '{}' on its line", open, close)};
}

std::string Scanner::Found() {
  if (AtEnd()) return "the end of the text";
  const std::string_view rest = Rest();
  if (rest.starts_with("\x1b[")) return "a terminal colour code; copy the text without colour";
  const auto word = static_cast<size_t>(std::ranges::find_if_not(rest, IsWordChar) - rest.begin());
  return Quote(rest.substr(0, std::max({word, Utf8Length(rest), size_t{1}})));
}

bool Scanner::LineEnded() {
  return text_.substr(token_end_, Here() - token_end_).find('\n') != kNone;
}

void Scanner::Expected(std::string_view what) {
  const size_t here = Here();
  const bool line_ended = LineEnded();
  throw Fault{line_ended ? token_end_ : here,
              fmt::format("expected {}, found {}", what,
                          line_ended && !AtEnd() ? "the end of the line" : Found())};
}

LineMap::LineMap(std::string_view text) : text_(text), starts_{0} {
  for (size_t end = text.find('\n'); end != kNone; end = text.find('\n', end + 1)) {
    starts_.push_back(end + 1);
  }
}

Location LineMap::Locate(size_t offset) const {
  const auto after = std::ranges::upper_bound(starts_, offset);
  return Location::Text(static_cast<uint32_t>(after - starts_.begin()),
                        static_cast<uint32_t>(offset - after[-1] + 1));
}

Diagnostic LineMap::Explain(const Fault& fault, const std::string& file) const {
  constexpr size_t kBefore = 70;
  constexpr size_t kAfter = 30;
  const Location place = Locate(fault.offset);
  std::string_view before = text_.substr(starts_[place.line() - 1], place.column() - 1);
  std::string_view after = text_.substr(fault.offset);
  after = after.substr(0, after.find_first_of("\r\n"));
  const auto column =
      before.size() - static_cast<size_t>(std::ranges::count_if(before, IsContinuation));

  // Ops run to hundreds of characters, so only the part around the fault is shown.
  std::string line;
  if (before.size() > kBefore) {
    before.remove_prefix(before.size() - kBefore);
    while (!before.empty() && IsContinuation(before.front())) before.remove_prefix(1);
    line = "...";
  }
  size_t caret = line.size();
  caret += AppendVisible(before, line);
  size_t shown = std::min(after.size(), kBefore + kAfter - before.size());
  while (shown > 0 && shown < after.size() && IsContinuation(after[shown])) --shown;
  AppendVisible(after.substr(0, shown), line);
  if (shown < after.size()) line += "...";
  return {.message = fault.message,
          .location = Location::Text(place.line(), static_cast<uint32_t>(column + 1)),
          .file = file,
          .notes = {line, std::string(caret, ' ') + '^'}};
}

}  // namespace pir::text
