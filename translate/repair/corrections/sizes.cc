// A declared size is no promise. Ops such as NMS declare as many rows as they could give, every op
// after them repeats that number, and a translation would build constants from it.

#include <algorithm>
#include <utility>
#include <vector>

#include <pirkit/ir/type.h>

#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// The sizes that an op's inputs still declare.
Dims SureSizes(Editor& r, const Op& op, size_t block) {
  Dims sizes;
  for (const legacy::Slot& slot : op.inputs) {
    for (const Name name : slot.args) {
      const Var* const var = r.program().FindVar(block, name);
      if (var != nullptr) sizes.insert(sizes.end(), var->dims.begin(), var->dims.end());
    }
  }
  std::ranges::sort(sizes);
  return sizes;
}

// An output keeps only the sizes that it could have taken from a sure one, and not its first.
bool Open(Var& var, const Dims& sure, int64_t rows) {
  bool is_changed = false;
  for (int64_t& size : var.dims) {
    const bool is_sure =
        &size != var.dims.data() && size != rows && std::ranges::binary_search(sure, size);
    if (size > 0 && !is_sure) is_changed = std::exchange(size, kDynamic) != kDynamic;
  }
  return is_changed;
}

void OpenWhatFollows(Editor& r, Name start, int64_t rows) {
  for (std::vector<Name> pending = {start}; !pending.empty();) {
    const Name name = pending.back();
    pending.pop_back();
    for (const auto& [reader, block] : r.workspace().Readers(name)) {
      // These give the same shape whatever the number of rows.
      if (reader->type == "shape" || reader->type == "size") continue;
      const Dims sure = SureSizes(r, *reader, block);
      for (const legacy::Slot& slot : reader->outputs) {
        for (const Name out : slot.args) {
          Var* const var = r.program().FindVar(block, out);
          if (var != nullptr && !var->persistable && Open(*var, sure, rows)) pending.push_back(out);
        }
      }
    }
  }
}

bool OpenRows(Editor& r) {
  bool is_changed = false;
  for (const legacy::Slot& slot : r.op().outputs) {
    // These count the rows of each image.
    if (slot.name.ends_with("Num")) continue;
    for (const Name name : slot.args) {
      Var* const var = r.program().FindVar(r.block(), name);
      if (var == nullptr || var->dims.empty() || var->dims[0] < 0) continue;
      const auto is_fetch = [](const Site& site) { return site.op->type == "fetch"; };
      if (std::ranges::all_of(r.workspace().Readers(name), is_fetch)) continue;
      OpenWhatFollows(r, name, std::exchange(var->dims[0], kDynamic));
      is_changed = true;
    }
  }
  return is_changed;
}

constexpr Repair kSizesCorrections[] = {
    {{"open-rows", Level::kCorrection,
      "bincount collect_fpn_proposals ctc_align distribute_fpn_proposals generate_proposals_v2 "
      "masked_select matrix_nms multiclass_nms3 nms unique_consecutive where_index",
      "a number of rows that depends on the data is left open, and so is what follows from it"},
     OpenRows},
};

}  // namespace

std::span<const Repair> SizeCorrections() { return kSizesCorrections; }

}  // namespace pir::repair
