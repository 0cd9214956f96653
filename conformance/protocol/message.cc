#include "conformance/protocol/message.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <stdexcept>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/protocol/json.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kStatusWords[] = {"ok", "rejected", "unsupported", "crashed"};

void WriteFields(JsonWriter& json, std::string_view key, const Fields& fields) {
  json.Key(key).BeginObject();
  for (const Field& field : fields) {
    if (field.is_binary) {
      json.Key(field.name).BeginObject();
      json.Field("base64", absl::Base64Escape(field.bytes)).EndObject();
    } else {
      json.Field(field.name, field.bytes);
    }
  }
  json.EndObject();
}

Fields ReadFields(const Json* object) {
  Fields fields;
  if (object == nullptr) return fields;
  for (const Json& member : object->AsObject()) {
    Field& field = fields.emplace_back(Field{member.key()});
    field.is_binary = member.type() == Json::Type::kObject;
    if (!field.is_binary) {
      field.bytes = member.AsString();
    } else if (!absl::Base64Unescape(member.At("base64").AsString(), &field.bytes)) {
      throw Error(Quote(field.name) + " is not base64");
    }
  }
  return fields;
}

int64_t ReadId(const Json& message) {
  const double id = message.At("id").AsNumber();
  if (std::abs(id) > 0x1p53 || id != std::floor(id)) throw Error("'id' must be an integer");
  return static_cast<int64_t>(id);
}

Release ReadRelease(std::string_view name) {
  const std::optional<Release> release = FindRelease(name);
  if (!release) throw Error(Quote(name) + " is no release; \"3.3\" is one");
  return *release;
}

std::string ReadOptionalString(const Json& object, std::string_view key) {
  const Json* const member = object.Find(key);
  return member != nullptr ? member->AsString() : "";
}

}  // namespace

const Field* FindField(const Fields& fields, std::string_view name) {
  for (const Field& field : fields) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

std::string_view Request::Option(std::string_view option, std::string_view fallback) const {
  const auto found = options.find(option);
  return found == options.end() ? fallback : found->second;
}

const std::string& Request::Input(std::string_view name) const {
  const Field* const field = FindField(inputs, name);
  if (field == nullptr) throw std::invalid_argument("the request lacks the input " + Quote(name));
  return field->bytes;
}

void WriteOptions(JsonWriter& json, const Request& request) {
  json.Key("options").BeginObject();
  for (const auto& [name, value] : request.options) {
    value.empty() ? json.Field(name, true) : json.Field(name, value);
  }
  json.EndObject();
}

std::string Encode(const Hello& hello) {
  JsonWriter json;
  json.BeginObject().Field("protocol", kProtocolVersion);
  json.Field("name", hello.name).Field("version", hello.version).Key("releases").BeginArray();
  for (const Release release : hello.releases) json.Value(Describe(release).name);
  return json.EndArray().ArrayField("kinds", hello.kinds).EndObject().str() + '\n';
}

std::string Encode(const Request& request, int64_t id) {
  JsonWriter json;
  json.BeginObject().Field("id", id).Field("kind", request.kind);
  json.Field("release", Describe(request.release).name);
  WriteOptions(json, request);
  WriteFields(json, "inputs", request.inputs);
  return json.EndObject().str() + '\n';
}

std::string Encode(const Answer& answer, int64_t id) {
  const Answer::Status status = std::min(answer.status, Answer::Status::kCrashed);
  JsonWriter json;
  json.BeginObject().Field("id", id).Field("status", kStatusWords[static_cast<size_t>(status)]);
  if (!answer.message.empty()) json.Field("message", answer.message);
  if (!answer.outputs.empty()) WriteFields(json, "outputs", answer.outputs);
  return json.EndObject().str() + '\n';
}

Hello DecodeHello(std::string_view line) {
  const Json json = Json::Parse(line);
  if (const double version = json.At("protocol").AsNumber(); version != kProtocolVersion) {
    throw Error(fmt::format("it speaks protocol {}, and the runner speaks protocol {}", version,
                            kProtocolVersion));
  }
  Hello hello{.name = json.At("name").AsString(),
              .version = ReadOptionalString(json, "version"),
              .kinds = json.At("kinds").AsStrings()};
  // The title goes into origins and reports.
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c != ',' && c != 0x7F; };
  if (hello.name.empty() || !std::ranges::all_of(hello.Title(), is_plain)) {
    throw Error("'name' is empty, or it or 'version' holds a comma or a control character");
  }
  for (const std::string& name : json.At("releases").AsStrings()) {
    hello.releases.push_back(ReadRelease(name));
  }
  if (hello.releases.empty()) throw Error("'releases' is empty");
  if (const Json* const formats = json.Find("formats")) hello.formats = formats->AsStrings();
  for (const std::string& format : hello.formats) {
    if (format != "json" && format != "pdmodel")
      throw Error(Quote(format) + " is no format; json and pdmodel are");
  }
  return hello;
}

Request DecodeRequest(std::string_view line, int64_t& id) {
  const Json json = Json::Parse(line);
  id = ReadId(json);
  Request request{.kind = json.At("kind").AsString(), .inputs = ReadFields(json.Find("inputs"))};
  if (const Json* const release = json.Find("release")) {
    request.release = ReadRelease(release->AsString());
  }
  if (const Json* const options = json.Find("options")) {
    for (const Json& option : options->AsObject()) {
      if (option.type() != Json::Type::kBool) {
        request.options[option.key()] = option.AsString();
      } else if (option.AsBool()) {
        request.options[option.key()] = "";
      }
    }
  }
  return request;
}

Answer DecodeAnswer(std::string_view line, int64_t id) {
  const Json json = Json::Parse(line);
  if (ReadId(json) != id) throw Error(fmt::format("'id' must be {}, as in the request", id));
  const auto* const word = std::ranges::find(kStatusWords, json.At("status").AsString());
  if (word == std::end(kStatusWords)) {
    throw Error("'status' must be ok, rejected, unsupported or crashed");
  }
  return {.status = static_cast<Answer::Status>(word - std::begin(kStatusWords)),
          .outputs = ReadFields(json.Find("outputs")),
          .message = ReadOptionalString(json, "message")};
}

}  // namespace pir::conformance
