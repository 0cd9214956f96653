// The JSON report, and the HTML page that displays it.
#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/protocol/json.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/grade.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kFormat = "pirkit-results";
constexpr int kVersion = 1;

constexpr std::pair<std::string_view, std::string CaseResult::*> kTexts[] = {
    {"name", &CaseResult::name},     {"purpose", &CaseResult::purpose},
    {"kind", &CaseResult::kind},     {"level", &CaseResult::level},
    {"origin", &CaseResult::origin}, {"detail", &CaseResult::detail},
    {"known", &CaseResult::known},
};

constexpr std::string_view kPage =
#include "conformance/page.inc"
    ;

CaseResult ReadCase(const Json& json) {
  CaseResult result;
  for (const auto& [key, member] : kTexts) result.*member = json.At(key).AsString();
  const std::string& outcome = json.At("outcome").AsString();
  const auto* const name = std::ranges::find(kOutcomeNames, outcome);
  if (name == std::end(kOutcomeNames)) throw Error("unknown outcome " + Quote(outcome));
  result.outcome = static_cast<Outcome>(name - std::begin(kOutcomeNames));
  result.ops = json.At("ops").AsStrings();
  result.derived = json.At("derived").AsBool();
  result.seconds = json.At("seconds").AsNumber();
  return result;
}

}  // namespace

std::string ToJson(const RunResult& run) {
  JsonWriter json;
  json.BeginObject().Field("format", kFormat).Field("version", kVersion);
  json.Field("implementation", run.implementation).Field("succeeded", Succeeded(run));
  json.Field("structural", run.structural).Field("rerun", run.rerun).Field("seconds", run.seconds);
  json.ArrayField("faults", run.faults).Key("counts").BeginObject();
  for (const std::string_view outcome : kOutcomeNames) {
    json.Field(outcome, std::ranges::count_if(run.cases, [&](const CaseResult& result) {
                 return NameOf(result.outcome) == outcome;
               }));
  }
  json.EndObject().Key("cases").BeginArray();
  for (const CaseResult& result : run.cases) {
    json.BeginObject();
    for (const auto& [key, member] : kTexts) json.Field(key, result.*member);
    json.Field("outcome", NameOf(result.outcome)).Field("derived", result.derived);
    json.ArrayField("ops", result.ops).Key("seconds").Raw(fmt::format("{:.4f}", result.seconds));
    json.EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

RunResult FromJson(std::string_view text) try {
  const Json json = Json::Parse(text);
  if (json.At("format").AsString() != kFormat || json.At("version").AsNumber() != kVersion) {
    throw Error(fmt::format("its format is not {}, version {}", kFormat, kVersion));
  }
  RunResult run{.implementation = json.At("implementation").AsString(),
                .rerun = json.At("rerun").AsString(),
                .structural = json.At("structural").AsBool(),
                .seconds = json.At("seconds").AsNumber(),
                .faults = json.At("faults").AsStrings()};
  for (const Json& result : json.At("cases").AsArray()) run.cases.push_back(ReadCase(result));
  return run;
} catch (const Error& error) {
  throw Error("not a report that --json wrote: " + error.diagnostics()[0].message);
}

std::string ToHtml(std::span<const RunResult> runs) {
  constexpr std::string_view kMark = "RESULTS";
  const size_t mark = kPage.find(kMark);
  std::string page(kPage.substr(0, mark));
  for (const RunResult& run : runs) {
    if (&run != runs.data()) page += ',';
    // Nothing in the data may end its script element.
    for (const char c : ToJson(run)) c == '<' ? page += "\\u003c" : page += c;
  }
  return page.append(kPage.substr(mark + kMark.size()));
}

}  // namespace pir::conformance
