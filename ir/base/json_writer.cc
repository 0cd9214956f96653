#include "ir/base/json_writer.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir {

void AppendJsonString(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  while (!text.empty()) {
    const auto plain =
        static_cast<size_t>(std::find_if(text.begin(), text.end(),
                                         [](unsigned char c) {
                                           return c < 0x20 || c >= 0x80 || c == '"' || c == '\\';
                                         }) -
                            text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const size_t length = Utf8Length(text);
    if (const size_t escape = kEscaped.find(text[0]); escape != std::string_view::npos) {
      out += {'\\', kLetters[escape]};
    } else if (length == 1) {
      out += fmt::format("\\u{:04x}", static_cast<int>(text[0]));
    } else {
      out += length == 0 ? "\\ufffd" : text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  out += '"';
}

void JsonWriter::Separate() {
  if (!out_.empty() && out_.back() != '{' && out_.back() != '[' && out_.back() != ':') out_ += ',';
}

JsonWriter& JsonWriter::Open(char bracket) { return Raw({&bracket, 1}); }

JsonWriter& JsonWriter::Close(char bracket) {
  out_ += bracket;
  return *this;
}

JsonWriter& JsonWriter::Key(std::string_view key) { return Value(key).Close(':'); }

JsonWriter& JsonWriter::Value(std::string_view text) {
  Separate();
  AppendJsonString(out_, text);
  return *this;
}

JsonWriter& JsonWriter::Value(double number) {
  return Raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

JsonWriter& JsonWriter::Raw(std::string_view json) {
  Separate();
  out_ += json;
  return *this;
}

}  // namespace pir
