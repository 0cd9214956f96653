// A check's report, as text and as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "model/check/gap.h"

namespace pir {
namespace {

std::string OpText(const OpPlace& place) {
  const std::string location = place.location.ToString();
  std::string text = place.file;
  if (!location.empty())
    text +=
        fmt::format("{}{}", place.location.kind() == Location::Kind::kText ? ":" : ": ", location);
  text += text.empty() ? "" : ": ";
  if (!place.value.empty()) text += place.value + " = ";
  text += place.op;
  if (!place.legacy_op.empty() && !place.op.ends_with('.' + place.legacy_op))
    text += fmt::format(", from {}", place.legacy_op);
  if (!place.variable.empty()) text += fmt::format(", which gives {}", Quote(place.variable));
  return text;
}

std::string_view Heading(Agreement agreement) {
  switch (agreement) {
    case Agreement::kSame: return "the models agree";
    case Agreement::kRounding:
      return "the models agree apart from rounding, which grows or breaks a tie";
    case Agreement::kRandom: return "the models agree apart from what random ops draw";
    default: return "the models differ";
  }
}

void WriteGap(JsonWriter& json, const Gap& gap) {
  json.ArrayField("types", gap.types);
  if (gap.types[0] != gap.types[1]) return;
  json.Field("beyond_tolerance", gap.count).Field("largest_error", gap.error);
  if (gap.error > 0) json.ArrayField("place", gap.place).ArrayField("elements", gap.elements);
}

}  // namespace

std::string model::GapText(const Gap& gap) {
  if (gap.types[0] != gap.types[1]) return fmt::format("{} against {}", gap.types[0], gap.types[1]);
  if (gap.error == 0) return "equal";
  return fmt::format("largest error {:.3g} at [{}]: {:.6g} against {:.6g}", gap.error,
                     fmt::join(gap.place, ","), gap.elements[0], gap.elements[1]);
}

std::string_view Name(Agreement agreement) {
  constexpr std::string_view kWords[] = {"same", "rounding", "random", "different"};
  return kWords[static_cast<size_t>(agreement)];
}

std::string CheckReport::ToString() const {
  std::string text = fmt::format("{}\n", Heading(agreement));
  for (const Output& output : outputs) {
    const std::string other =
        output.names[0] != output.names[1] ? " and " + Quote(output.names[1]) : "";
    const std::string count =
        output.gap.count > 0 ? fmt::format("; {} beyond the tolerance", output.gap.count) : "";
    text += fmt::format("  output {}{}: {}{}\n", Quote(output.names[0]), other,
                        model::GapText(output.gap), count);
  }
  if (parting) {
    text += fmt::format("they first part at\n  {}\n  {}\n", OpText(parting->ops[0]),
                        OpText(parting->ops[1]));
    if (!parting->gap.types[0].empty()) text += fmt::format("  {}\n", model::GapText(parting->gap));
    for (const std::string& cause : parting->causes) text += fmt::format("  {}\n", cause);
  }
  for (const std::string& note : notes) text += fmt::format("note: {}\n", note);
  return text;
}

std::string CheckReport::ToJson() const {
  JsonWriter json;
  json.BeginObject()
      .Field("version", 1)
      .Field("same", agreement != Agreement::kDifferent)
      .Field("agreement", Name(agreement))
      .Key("outputs")
      .BeginArray();
  for (const Output& output : outputs) {
    json.BeginObject().ArrayField("names", output.names).Field("agreement", Name(output.agreement));
    WriteGap(json, output.gap);
    json.EndObject();
  }
  json.EndArray().Key("parting");
  if (parting) {
    json.BeginObject().Key("ops").BeginArray();
    for (const OpPlace& place : parting->ops) {
      json.BeginObject()
          .Field("file", place.file)
          .Field("location", place.location.ToString())
          .Field("op", place.op);
      json.Field("legacy_op", place.legacy_op)
          .Field("value", place.value)
          .Field("variable", place.variable)
          .EndObject();
    }
    WriteGap(json.EndArray(), parting->gap);
    json.ArrayField("causes", parting->causes).EndObject();
  } else {
    json.Raw("null");
  }
  return json.ArrayField("notes", notes).EndObject().str() + '\n';
}

}  // namespace pir
