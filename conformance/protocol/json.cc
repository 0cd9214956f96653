#include "conformance/protocol/json.h"

#include <charconv>
#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <simdjson.h>

#include "ir/base/json_words.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

// Python writes NaN, Infinity and integers of any length. What no double holds becomes null.
std::string RespellNumber(std::string_view word) {
  double number = 0;
  const bool is_beyond =
      absl::SimpleAtod({word.data(), word.size()}, &number) && !std::isfinite(number);
  return is_beyond ? "null" : LongIntegerAsReal(word);
}

// The UTF-16 unit of an escape at `at`, or 0.
unsigned EscapedUnit(std::string_view text, size_t at) {
  unsigned unit = 0;
  if (at + 6 <= text.size() && text.substr(at, 2) == "\\u") {
    std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
  }
  return unit;
}

// Python makes one of each byte that it cannot decode.
void ReplaceLoneSurrogates(std::string& text) {
  constexpr size_t kEscapeSize = 6;
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const unsigned unit = EscapedUnit(text, at);
    if (unit >> 10 == 0xD800 >> 10 && EscapedUnit(text, at + kEscapeSize) >> 10 == 0xDC00 >> 10) {
      at += kEscapeSize;
    } else if (unit >> 11 == 0xD800 >> 11) {
      text.replace(at, kEscapeSize, "\\ufffd");
    }
  }
}

std::string ExplainParseError(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR: return "it is not UTF-8";
    case simdjson::DEPTH_ERROR:
      return fmt::format("it nests deeper than the limit of {}", simdjson::DEFAULT_MAX_DEPTH);
    case simdjson::CAPACITY:
    case simdjson::MEMALLOC: return "it is too large to parse";
    default: return "it is not JSON";
  }
}

}  // namespace

// simdjson has limited the depth.
struct JsonBuilder {
  // Each takes fifty times the two bytes that can spell it.
  static constexpr size_t kMostValues = 1'000'000;
  size_t values = 0;

  Json Build(simdjson::dom::element element) {
    if (++values > kMostValues) throw Error("it holds more than the limit of 1,000,000 values");
    Json json;
    simdjson::dom::array array;
    simdjson::dom::object object;
    std::string_view text;
    bool flag = false;
    if (element.get(array) == simdjson::SUCCESS) {
      json.type_ = Json::Type::kArray;
      for (const simdjson::dom::element item : array) json.children_.push_back(Build(item));
    } else if (element.get(object) == simdjson::SUCCESS) {
      json.type_ = Json::Type::kObject;
      for (const auto [key, value] : object) json.children_.emplace_back(Build(value)).key_ = key;
    } else if (element.get(text) == simdjson::SUCCESS) {
      json.type_ = Json::Type::kString;
      json.text_ = text;
    } else if (element.get(flag) == simdjson::SUCCESS) {
      json.type_ = Json::Type::kBool;
      json.number_ = flag ? 1 : 0;
    } else if (element.get(json.number_) == simdjson::SUCCESS) {
      json.type_ = Json::Type::kNumber;
    }
    return json;
  }
};

Json Json::Parse(std::string_view text) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  const simdjson::padded_string padded(StripBom(text));
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) {
    std::string respelled = RespellJsonWords(StripBom(text), RespellNumber);
    ReplaceLoneSurrogates(respelled);
    const simdjson::error_code error = parser.parse(respelled).get(root);
    if (error != simdjson::SUCCESS) throw Error(ExplainParseError(error));
  }
  return JsonBuilder().Build(root);
}

const Json& Json::Expect(Type type) const {
  constexpr std::string_view kNames[] = {"null",     "true or false", "a number",
                                         "a string", "an array",      "an object"};
  if (type_ == type) return *this;
  throw Error(fmt::format("{} must be {}", key_.empty() ? "the value" : Quote(key_),
                          kNames[static_cast<size_t>(type)]));
}

std::vector<std::string> Json::AsStrings() const {
  std::vector<std::string> strings;
  for (const Json& item : AsArray()) {
    if (item.type_ != Type::kString) throw Error(Quote(key_) + " must hold only strings");
    strings.push_back(item.text_);
  }
  return strings;
}

const Json* Json::Find(std::string_view key) const {
  for (const Json& member : AsObject()) {
    if (member.key_ == key && member.type_ != Type::kNull) return &member;
  }
  return nullptr;
}

const Json& Json::At(std::string_view key) const {
  const Json* const member = Find(key);
  if (member == nullptr) throw Error(Quote(key) + " is missing");
  return *member;
}

}  // namespace pir::conformance
