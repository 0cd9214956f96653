#include "translate/repair/retype.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace pir::repair {
namespace {

// Whether the op's `Out` has the dtype of its `X` or `Input`. A prefix covers an op's versions.
bool KeepsDtype(std::string_view type) {
  constexpr std::string_view kPrefixes[] = {
      "abs",           "assign",        "clip",      "concat",    "crop",    "cumsum",
      "elementwise_",  "expand",        "flatten",   "flip",      "gather",  "index_select",
      "lod_reset",     "masked_select", "reduce_m",  "reshape",   "roll",    "scale",
      "select_input",  "sequence_",     "slice",     "split",     "squeeze", "stack",
      "strided_slice", "tile",          "transpose", "unsqueeze", "unstack", "where"};
  return type != "assign_value" && type != "where_index" && type != "sequence_mask" &&
         std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return type.starts_with(prefix); });
}

}  // namespace

bool Retype(Editor& r, Name name, DataType dtype) {
  Workspace& workspace = r.workspace();
  const DataType wrong = r.TypeOf(name);
  if (wrong == dtype || workspace.Writers(name).size() > 1) return false;
  r.Declaration(name).dtype = dtype;
  for (std::vector<Name> pending = {name}; !pending.empty();) {
    const Name source = pending.back();
    pending.pop_back();
    for (const auto& [reader, block] : workspace.Readers(source)) {
      if (!KeepsDtype(reader->type)) continue;
      // The first of a list sets the type.
      const auto data = reader->Input(reader->Input("X").empty() ? "Input" : "X");
      if (data.empty() || data[0] != source) continue;
      for (const Name out : reader->Output(reader->Output("Out").empty() ? "Y" : "Out")) {
        Var* const var = r.program().FindVar(block, out);
        if (var == nullptr || var->dtype != wrong || workspace.Writers(out).size() > 1) continue;
        var->dtype = dtype;
        pending.push_back(out);
      }
    }
  }
  return true;
}

}  // namespace pir::repair
