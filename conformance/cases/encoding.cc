#include "conformance/cases/encoding.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/compare/diff.h"
#include "conformance/values/tensor_text.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

std::optional<char> HexByte(std::string_view text) {
  uint8_t byte = 0;
  const char* const first = text.data();
  if (text.size() < 2 || std::from_chars(first, first + 2, byte, 16).ptr != first + 2) return {};
  return static_cast<char>(byte);
}

std::string FromHex(std::string_view body, uint32_t line) {
  std::string bytes;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i] == '#') i = std::min(body.find('\n', i), body.size() - 1);
    if (body[i] == '\n') ++line;
    if (body[i] == '\n' || body[i] == ' ' || body[i] == '\t') continue;
    const std::optional<char> byte = HexByte(body.substr(i++));
    if (!byte) throw Error("expected pairs of hexadecimal digits", Location::Text(line));
    bytes += *byte;
  }
  return bytes;
}

std::string ToHex(std::string_view bytes) {
  constexpr size_t kPerLine = 32;
  std::string body;
  for (size_t i = 1; i <= bytes.size(); ++i) {
    body += fmt::format("{:02x}{}", static_cast<unsigned char>(bytes[i - 1]),
                        i % kPerLine == 0 || i == bytes.size() ? '\n' : ' ');
  }
  return body;
}

std::string Unescape(std::string_view body, uint32_t line) {
  std::string text;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i] == '\n') ++line;
    const std::string_view rest = body.substr(i + 1);
    if (body[i] != '\\') {
      text += body[i];
    } else if (rest.starts_with('\\')) {
      text += body[++i];
    } else if (rest.starts_with('\n')) {
      ++i;
      ++line;
    } else if (const auto byte = rest.starts_with('x') ? HexByte(rest.substr(1)) : std::nullopt) {
      text += *byte;
      i += 3;
    } else {
      throw Error(R"(expected \\, \xNN, or a backslash that ends the line)", Location::Text(line));
    }
  }
  return text;
}

std::string Escape(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((i == 0 || text[i - 1] == '\n') && text.substr(i).starts_with("--- ")) {
      out += "\\x2d";
    } else {
      out.append(text[i] == '\\' ? 2 : 1, text[i]);
    }
  }
  return Printable(out);
}

std::optional<std::string> AsLegacyText(const std::string& bytes) {
  try {
    std::string text = legacy::PrintText(legacy::Read(bytes));
    if (legacy::Write(legacy::ParseText(text)) == bytes) return text;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::string> AsTensorText(const std::string& bytes) {
  if (!bytes.starts_with("\x93NUMPY")) return std::nullopt;
  try {
    std::string text = PrintTensor(DecodeTensor(bytes));
    if (model::EncodeNpy(ParseTensor(text)) == bytes) return text;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Encoded EncodeField(const Field& field) {
  const std::string& bytes = field.bytes;
  if (field.is_binary) {
    if (const std::optional<std::string> text = AsTensorText(bytes)) return {"tensor", *text};
    const std::optional<std::string> text = AsLegacyText(bytes);
    return text ? Encoded{"legacy", *text} : Encoded{"hex", ToHex(bytes)};
  }
  const bool has_heading = bytes.starts_with("--- ") || bytes.find("\n--- ") != std::string::npos;
  if (has_heading || Printable(bytes) != bytes) return {"escaped", Escape(bytes)};
  return {"", bytes};
}

Field DecodeField(std::string_view encoding, std::string_view body, uint32_t first_line) {
  if (encoding == "legacy") return {{}, legacy::Write(legacy::ParseText(body, first_line)), true};
  if (encoding == "tensor") return {{}, model::EncodeNpy(ParseTensor(body, first_line)), true};
  if (encoding == "hex") return {{}, FromHex(body, first_line), true};
  if (!encoding.empty() && encoding != "escaped") {
    throw Error(
        "the encoding " + Quote(encoding) + " is not one of legacy, tensor, hex and escaped",
        Location::Text(first_line - 1));
  }
  Field field{{}, encoding.empty() ? std::string(body) : Unescape(body, first_line)};
  field.is_binary = !IsUtf8(field.bytes);
  return field;
}

std::string Readable(const Field& field) {
  return field.is_binary ? EncodeField(field).body : field.bytes;
}

}  // namespace pir::conformance
