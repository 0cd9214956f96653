#include "translate/legacy/jit_outputs.h"

#include <algorithm>
#include <map>
#include <string>

#include "translate/legacy/program.h"

namespace pir::legacy {
namespace {

bool IsMarker(const wire::Op& op) { return op.type() == "scale" && IsMarkerName(FirstOutput(op)); }

int32_t ColumnOf(wire::Op& fetch) {
  const wire::Attribute* const column = FindAttribute(fetch, "col");
  return column != nullptr ? column->i32() : 0;
}

// The column that each marker and each fetch serves.
std::map<const wire::Op*, int32_t> ColumnsOfOps(Document& document) {
  std::map<const wire::Op*, int32_t> columns;
  std::map<std::string_view, int32_t> by_name;
  for (wire::Op& op : *document.top().mutable_ops()) {
    if (op.type() == "fetch") by_name.emplace(FirstInput(op), columns[&op] = ColumnOf(op));
  }
  for (const wire::Op& op : document.top().ops()) {
    if (!IsMarker(op)) continue;
    if (const auto found = by_name.find(FirstOutput(op)); found != by_name.end()) {
      columns[&op] = found->second;
    }
  }
  return columns;
}

// Whether no other op writes what one of `moved` has read, or uses what it has written.
bool CanMoveToEnd(Document& document, const std::map<const wire::Op*, int32_t>& moved) {
  NameSet read;
  NameSet written;
  bool is_free = true;
  for (wire::Op& op : *document.top().mutable_ops()) {
    document.Walk(op, [&](wire::Op& inner) {
      ForEachName(inner, [&](const std::string& name, bool is_written) {
        if (moved.contains(&op)) {
          (is_written ? written : read).insert(name);
        } else if (written.contains(name) || (is_written && read.contains(name))) {
          is_free = false;
        }
      });
    });
  }
  return is_free;
}

}  // namespace

bool IsMarkerName(std::string_view name) { return name.starts_with("save_infer_model/scale_"); }

wire::Op MakeOutputCopy(Document& document, std::string_view variable, std::string_view output) {
  const int32_t element = document.Variable(variable).type().dense().tensor().element();
  // `scale` has no kernel for bools.
  if (!IsMarkerName(output) || DataTypeOfCode(element) == DataType::kBool) {
    return MakeOp("assign", variable, output);
  }
  wire::Op op = MakeOp("scale", variable, output);
  SetAttribute(op, "bias", AttrValue::Float(0));
  SetAttribute(op, "bias_after_scale", AttrValue::Bool(true));
  SetAttribute(op, "scale", AttrValue::Float(1));
  return op;
}

std::vector<int32_t> JitOutputOrder(Document& document) {
  const auto columns = ColumnsOfOps(document);
  std::vector<int32_t> order;
  for (const wire::Op& op : document.top().ops()) {
    const auto column = columns.find(&op);
    if (column == columns.end() || (op.type() == "fetch" && IsMarkerName(FirstInput(op)))) continue;
    if (order.empty() || order.back() != column->second) order.push_back(column->second);
  }
  return order;
}

void SetJitOutputOrder(Document& document, const std::vector<int32_t>& columns) {
  const std::vector<int32_t> order = JitOutputOrder(document);
  if (order == columns || !std::ranges::is_permutation(order, columns)) return;
  const auto moved = ColumnsOfOps(document);
  if (!CanMoveToEnd(document, moved)) return;
  const auto rank = [&](const wire::Op* op) -> ptrdiff_t {
    const auto column = moved.find(op);
    return column == moved.end() ? -1
                                 : std::ranges::find(columns, column->second) - columns.begin();
  };
  auto& ops = *document.top().mutable_ops();
  std::stable_sort(ops.pointer_begin(), ops.pointer_end(),
                   [&](const wire::Op* a, const wire::Op* b) { return rank(a) < rank(b); });
}

}  // namespace pir::legacy
