#include <algorithm>
#include <system_error>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/cases/suite.h"
#include "conformance/values/model_request.h"
#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;

constexpr int kExportVersion = 1;

// The case's own inputs, and the files that another implementation would be sent.
Fields InputsOf(const Case& test) {
  Fields inputs = test.request.inputs;
  if (test.kind->prepare == nullptr) return inputs;
  const Release release = test.request.release;
  try {
    for (Field& input : test.kind->prepare(test.request, release, FormatFor({}, release))) {
      if (FindField(inputs, input.name) == nullptr) inputs.push_back(std::move(input));
    }
  } catch (const Error&) {
    return inputs;  // Only text can hold this program.
  }
  return inputs;
}

// Of the characters that a field's name may hold, Windows forbids ':', drops a final '.', and takes
// capitals for small letters. No name holds '%', so unlike names stay unlike.
std::string FileNameOf(std::string_view field, bool escapes_capitals) {
  std::string name;
  for (size_t i = 0; i < field.size(); ++i) {
    const char c = field[i];
    const bool is_unfit = c == ':' || (c == '.' && i + 1 == field.size()) ||
                          (escapes_capitals && c >= 'A' && c <= 'Z');
    name += is_unfit ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return name;
}

class Exporter {
 public:
  explicit Exporter(const fs::path& folder) : folder_(folder) {}

  void Export(std::span<const Case> cases) {
    json_.BeginObject().Field("format", "pirkit-export").Field("version", kExportVersion);
    json_.Key("cases").BeginArray();
    for (const Case& test : cases) Export(test);
    WriteFile(folder_ / "manifest.json", json_.EndArray().EndObject().str() + '\n');
  }

 private:
  void Export(const Case& test) {
    fs::create_directories(folder_ / test.name);
    json_.BeginObject().Field("name", test.name).Field("purpose", test.purpose);
    json_.Field("kind", test.kind->name).Field("level", test.level).Field("origin", test.Origin());
    WriteOptions(json_, test.request);
    WriteFields("inputs", test.name + "/input.", InputsOf(test));
    json_.Key("expected").BeginObject();
    for (const auto& [release, answer] : test.expected) {
      const std::string prefix = fmt::format("{}/{}.", test.name, Describe(release).name);
      const bool is_ok = answer.status == Answer::Status::kOk;
      json_.Key(Describe(release).name).BeginObject().Field("status", is_ok ? "ok" : "rejected");
      if (!is_ok) Write("message", prefix + "error", answer.message + '\n');
      WriteFields("outputs", prefix + "output.", answer.outputs);
      json_.EndObject();
    }
    json_.EndObject().EndObject();
  }

  void WriteFields(std::string_view key, const std::string& prefix, const Fields& fields) {
    json_.Key(key).BeginObject();
    for (const Field& field : fields) {
      const auto is_twin = [&](const Field& other) {
        return other.name != field.name && Lowercase(other.name) == Lowercase(field.name);
      };
      Write(field.name, prefix + FileNameOf(field.name, std::ranges::any_of(fields, is_twin)),
            field.bytes);
    }
    json_.EndObject();
  }

  void Write(std::string_view key, const std::string& file, std::string_view bytes) {
    WriteFile(folder_ / file, bytes);
    json_.Field(key, file);
  }

  const fs::path& folder_;
  JsonWriter json_;
};

}  // namespace

void ExportCases(std::span<const Case> cases, const fs::path& folder) {
  std::error_code code;
  fs::create_directories(folder, code);
  if (code) throw Error("cannot make the folder: " + code.message(), {}, folder.string());
  if (!fs::is_empty(folder)) throw Error("the folder is not empty", {}, folder.string());
  Exporter(folder).Export(cases);
}

}  // namespace pir::conformance
