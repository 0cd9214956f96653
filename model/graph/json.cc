#include "ir/base/json_writer.h"
#include "model/graph/graph.h"

namespace pir::model {
namespace {

// Leaves the object open.
JsonWriter& BeginValue(JsonWriter& json, const GraphValue& value) {
  json.BeginObject().Field("reference", value.reference);
  if (!value.name.empty()) json.Field("name", value.name);
  return json.Field("type", value.type);
}

void WriteNode(JsonWriter& json, const GraphNode& node) {
  constexpr std::string_view kKinds[] = {"op", "input", "output", "argument", "outside"};
  json.BeginObject().Field("kind", kKinds[static_cast<size_t>(node.kind)]);
  json.Field("title", node.title).Key("values").BeginArray();
  for (const GraphValue& value : node.values) BeginValue(json, value).EndObject();
  json.EndArray().Key("constants").BeginArray();
  for (const GraphConstant& constant : node.constants) {
    BeginValue(json, constant.value).Field("operand", constant.operand);
    if (!constant.elements.empty()) json.Field("elements", constant.elements);
    json.EndObject();
  }
  json.EndArray();
  if (node.region) json.Field("region", *node.region);
  json.EndObject();
}

}  // namespace

std::string WriteGraphJson(const Graph& graph) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("nodes").BeginArray();
  for (const GraphNode& node : graph.nodes) WriteNode(json, node);
  json.EndArray().Key("edges").BeginArray();
  for (const GraphEdge& edge : graph.edges) {
    json.BeginObject().Field("from", edge.from).Field("to", edge.to);
    if (edge.value) json.Field("value", *edge.value);
    if (!edge.operand.empty()) json.Field("operand", edge.operand);
    json.EndObject();
  }
  json.EndArray().Key("regions").BeginArray();
  for (const GraphRegion& region : graph.regions) {
    json.BeginObject().Field("title", region.title);
    if (region.parent) json.Field("parent", *region.parent);
    json.EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

}  // namespace pir::model
