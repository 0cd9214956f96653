#include "conformance/protocol/json.h"

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <simdjson.h>

#include "ir/base/strings.h"

namespace pir::conformance {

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
  const simdjson::padded_string padded(StripBom(text));
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) throw Error("it is not JSON");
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
