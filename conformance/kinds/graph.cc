// The ops, edges and attributes of a model, for an implementation that only reads.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "conformance/kinds/kind.h"
#include "conformance/protocol/json.h"
#include "ir/base/json_writer.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

// Bookkeeping that changes no result, and that a reader may well drop.
constexpr std::string_view kUngraded[] = {
    "is_distributed", "is_parameter", "need_clip",       "op_callstack", "op_device",
    "op_namescope",   "op_role",      "op_role_var",     "persistable",  "stop_gradient",
    "struct_name",    "trainable",    "with_quant_attr",
};

void WriteNumber(JsonWriter& out, double number) {
  if (std::isfinite(number)) {
    out.Value(number);
  } else {
    out.Value(std::isnan(number) ? "nan" : fmt::format("{}", number));
  }
}

void WriteAttribute(JsonWriter& out, Attribute attribute) {
  if (attribute.is(AttrKind::kBool)) {
    out.Value(attribute.as_bool());
  } else if (attribute.is_real()) {
    WriteNumber(out, attribute.as_double());
  } else if (attribute.is(AttrKind::kArray)) {
    out.BeginArray();
    for (const Attribute element : attribute.as_array()) WriteAttribute(out, element);
    out.EndArray();
  } else if (attribute.is(AttrKind::kIntArray)) {
    out.BeginArray();
    for (const int64_t element : attribute.as_int_array()) out.Value(element);
    out.EndArray();
  } else if (attribute.is(AttrKind::kPlace)) {
    out.Value(Name(attribute.as_place().device));
  } else {
    out.Value(attribute.is(AttrKind::kString) ? std::string(attribute.as_string())
                                              : ToString(attribute));
  }
}

void WriteValues(JsonWriter& out, std::string_view key, std::span<const Value> values) {
  out.Key(key).BeginArray();
  for (const Value value : values) value ? out.Value(value.id()) : out.Raw("null");
  out.EndArray();
}

void WriteBlock(JsonWriter& out, const Block& block, int& blocks) {
  const int number = blocks++;
  for (const Operation& op : block) {
    out.BeginObject().Field("op", op.name()).Field("block", number);
    WriteValues(out, "inputs", op.operands());
    WriteValues(out, "outputs", op.results());
    if (op.num_regions() > 0) WriteValues(out, "arguments", op.region(0).block().args());
    out.Key("attributes").BeginObject();
    for (const auto& [name, value] : op.attributes()) WriteAttribute(out.Key(name.str()), value);
    out.EndObject().EndObject();
    for (size_t i = 0; i < op.num_regions(); ++i) WriteBlock(out, op.region(i).block(), blocks);
  }
}

void WriteAttribute(JsonWriter& out, const legacy::AttrValue& value) {
  if (IsList(value.kind)) out.BeginArray();
  for (const std::string_view text : value.texts) out.Value(text);
  for (const legacy::Number& number : value.numbers) {
    if (number.kind == legacy::Number::Kind::kBool) {
      out.Value(number.integer != 0);
    } else {
      WriteNumber(out, number.real);
    }
  }
  if (IsList(value.kind)) out.EndArray();
}

void WriteSlots(JsonWriter& out, std::string_view key, std::span<const legacy::Slot> slots) {
  out.Key(key).BeginObject();
  for (const legacy::Slot& slot : slots) {
    out.Key(slot.name).BeginArray();
    for (const legacy::Name name : slot.args) out.Value(name.str());
    out.EndArray();
  }
  out.EndObject();
}

void WriteLegacy(JsonWriter& out, const legacy::Program& program) {
  for (size_t number = 0; number < program.blocks.size(); ++number) {
    for (const legacy::Op& op : program.blocks[number].ops) {
      out.BeginObject().Field("op", op.type).Field("block", number);
      WriteSlots(out, "inputs", op.inputs);
      WriteSlots(out, "outputs", op.outputs);
      out.Key("attributes").BeginObject();
      for (const legacy::Attr& attr : op.attrs) WriteAttribute(out.Key(attr.name), attr.Decode());
      out.EndObject().EndObject();
    }
  }
}

Answer RunGraph(const Request& request) {
  JsonWriter out;
  out.BeginArray();
  if (const Field* const json = FindField(request.inputs, "json")) {
    int blocks = 0;
    const Program program = ReadJson(json->bytes);
    WriteBlock(out, *program.block(), blocks);
  } else if (const Field* const model = FindField(request.inputs, "pdmodel")) {
    WriteLegacy(out, legacy::Read(model->bytes));
  } else {
    return {Answer::Status::kUnsupported, {}, "the kind graph needs the input 'json' or 'pdmodel'"};
  }
  return {.outputs = {{"ops", out.EndArray().str()}}};
}

// Writes an answer with one op a line, sorted keys, and values numbered in order of appearance.
class Normalizer {
 public:
  std::string Run(const Json& ops) && {
    std::string text = "[";
    for (const Json& op : ops.AsArray()) text += (text.size() > 1 ? ",\n" : "\n") + Line(op);
    return text + "\n]";
  }

 private:
  static std::vector<const Json*> Sorted(const Json& object) {
    std::vector<const Json*> members;
    for (const Json& member : object.AsObject()) members.push_back(&member);
    std::ranges::sort(members, {}, &Json::key);
    return members;
  }

  static void WritePlain(JsonWriter& out, const Json& value) {
    switch (value.type()) {
      case Json::Type::kBool: out.Value(value.AsBool()); break;
      case Json::Type::kString: out.Value(value.AsString()); break;
      case Json::Type::kNumber: {
        // A float32 may be reported in its own digits or in those of a double.
        const double number = value.AsNumber();
        const auto narrow = static_cast<float>(number);
        const bool is_exact =
            !std::isnormal(narrow) || (number == std::trunc(number) && std::abs(number) < 0x1p63);
        out.Raw(is_exact ? fmt::format("{}", number) : fmt::format("{}", narrow));
        break;
      }
      default:
        out.BeginArray();
        for (const Json& element : value.AsArray()) WritePlain(out, element);
        out.EndArray();
    }
  }

  void WriteEdges(JsonWriter& out, const Json& edges) {
    if (edges.type() == Json::Type::kObject) {
      out.BeginObject();
      for (const Json* slot : Sorted(edges)) {
        if (!slot->AsArray().empty()) WritePlain(out.Key(slot->key()), *slot);
      }
      out.EndObject();
      return;
    }
    out.BeginArray();
    for (const Json& value : edges.AsArray()) {
      if (value.type() == Json::Type::kNull) {
        out.Raw("null");
        continue;
      }
      const bool is_text = value.type() == Json::Type::kString;
      const std::string label = is_text ? value.AsString() : fmt::format("{}", value.AsNumber());
      out.Value(numbers_.try_emplace(label, numbers_.size()).first->second);
    }
    out.EndArray();
  }

  std::string Line(const Json& op) {
    JsonWriter out;
    out.BeginObject().Field("op", op.At("op").AsString());
    const Json* const block = op.Find("block");
    out.Field("block", block != nullptr ? block->AsNumber() : 0.0);
    for (const std::string_view key : {"inputs", "outputs"}) WriteEdges(out.Key(key), op.At(key));
    if (const Json* const arguments = op.Find("arguments");
        arguments != nullptr && !arguments->AsArray().empty()) {
      WriteEdges(out.Key("arguments"), *arguments);
    }
    out.Key("attributes").BeginObject();
    for (const Json* attribute : Sorted(op.At("attributes"))) {
      if (std::ranges::find(kUngraded, attribute->key()) != std::end(kUngraded)) continue;
      WritePlain(out.Key(attribute->key()), *attribute);
    }
    return out.EndObject().EndObject().str();
  }

  std::map<std::string, size_t> numbers_;
};

void NormalizeOps(Field& output) {
  if (output.name == "ops") output.bytes = Normalizer().Run(Json::Parse(output.bytes));
}

}  // namespace

Kind GraphKind() {
  return {.name = "graph",
          .inputs = {"json?", "pdmodel?"},
          .other_releases = OtherReleases::kSame,
          .run = RunGraph,
          .normalize = NormalizeOps};
}

}  // namespace pir::conformance
