// A parsed JSON value whose accessors throw a readable `Error` when it is not what was expected.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pir::conformance {

class Json {
 public:
  enum class Type : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  static Json Parse(std::string_view text);

  Type type() const { return type_; }
  /// The name of this value in its object.
  const std::string& key() const { return key_; }

  bool AsBool() const { return Expect(Type::kBool).number_ != 0; }
  double AsNumber() const { return Expect(Type::kNumber).number_; }
  const std::string& AsString() const { return Expect(Type::kString).text_; }
  const std::vector<Json>& AsArray() const { return Expect(Type::kArray).children_; }
  const std::vector<Json>& AsObject() const { return Expect(Type::kObject).children_; }
  std::vector<std::string> AsStrings() const;

  /// A member of an object; null if it is absent or is JSON's null.
  const Json* Find(std::string_view key) const;
  const Json& At(std::string_view key) const;

 private:
  friend struct JsonBuilder;
  const Json& Expect(Type type) const;

  Type type_ = Type::kNull;
  double number_ = 0;
  std::string key_;
  std::string text_;
  std::vector<Json> children_;
};

}  // namespace pir::conformance
