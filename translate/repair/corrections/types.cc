// Legacy Paddle picks kernels by the tensors that it meets, so a false declaration did no harm. PIR
// picks them by the declared types.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "ir/base/strings.h"
#include "translate/repair/algebra.h"
#include "translate/repair/families.h"
#include "translate/repair/retype.h"

namespace pir::repair {
namespace {

// What dtype an output has: that of an attribute or else of an input, if named, or a fixed one.
struct ResultType {
  std::string_view types;
  std::string_view slots;
  DataType fixed = DataType::kUndefined;
  std::string_view attribute = {};
  std::string_view input = {};
};

using enum DataType;
constexpr ResultType kResultTypes[] = {
    {"equal greater_equal greater_than less_equal less_than not_equal isfinite_v2 isinf_v2 "
     "isnan_v2",
     "Out", kBool},
    {"argsort kthvalue mode top_k_v2", "Indices", kInt64},
    {"histogram lod_array_length size where_index", "Out", kInt64},
    {"bincount", "Out", kInt64, {}, "Weights"},
    {"edit_distance", "Out", kFloat32},
    {"edit_distance", "SequenceNum", kInt64},
    {"crf_decoding", "ViterbiPath", kInt64},
    {"shape", "Out", kInt32},
    {"one_hot_v2", "Out", kFloat32},
    {"matrix_nms multiclass_nms3", "Index", kInt32},
    {"multiclass_nms3", "NmsRoisNum", kInt32},
    {"collect_fpn_proposals matrix_nms", "RoisNum", kInt32},
    {"generate_proposals_v2", "RpnRoisNum", kInt32},
    {"distribute_fpn_proposals", "RestoreIndex", kInt32},
    {"arg_max arg_min", "Out", kInt64, "dtype"},
    {"assign_value fill_constant fill_constant_batch_size_like", "Out", kUndefined, "dtype"},
    {"cast", "Out", kUndefined, "out_dtype"},
    {"sequence_mask", "Y", kUndefined, "out_dtype"},
    {"viterbi_decode", "Scores", kUndefined, {}, "Input"},
    {"lookup_table_v2", "Out", kUndefined, {}, "W"},
    {"range", "Out", kUndefined, {}, "Start"},
};

struct Lookup {
  Lookup() {
    for (const ResultType& rule : kResultTypes) {
      for (const std::string_view type : Split(rule.types, " ")) {
        auto& rules = by_type[type];
        if (rules.empty()) types.append(types.empty() ? "" : " ").append(type);
        rules.push_back(&rule);
      }
    }
  }
  std::string types;
  absl::flat_hash_map<std::string_view, std::vector<const ResultType*>> by_type;
};

const Lookup& TheLookup() {
  static const Lookup lookup;
  return lookup;
}

bool FalseResultType(Editor& r) {
  bool changed = false;
  for (const ResultType* const rule : TheLookup().by_type.at(r.op().type)) {
    const Name out = r.MaybeOut(rule->slots);
    if (!out || r.program().FindVar(r.block(), out) == nullptr) continue;
    const Name input = rule->input.empty() ? Name() : r.MaybeIn(rule->input);
    DataType dtype = input ? r.TypeOf(input) : rule->fixed;
    if (!rule->attribute.empty()) {
      dtype = DataTypeOfCode(r.op().GetInt(rule->attribute, -1)).value_or(dtype);
    }
    changed = (dtype != kUndefined && Retype(r, out, dtype)) || changed;
  }
  return changed;
}

bool IntegerFunction(Editor& r) {
  const DataType dtype = r.TypeOf(r.In("X"));
  return (dtype == kInt32 || dtype == kInt64) && Retype(r, r.Out("Out"), kFloat32);
}

// The kernel widens such a sum to int64 unless it is told otherwise.
bool NarrowSum(Editor& r) {
  if (r.TypeOf(r.In("X")) != kInt32 || r.TypeOf(r.Out("Out")) != kInt32) return false;
  if (r.op().GetInt("out_dtype", -1) >= 0) return false;
  r.Set({{"out_dtype", DtypeCode(kInt32)}});
  return true;
}

}  // namespace

std::span<const Repair> TypeCorrections() {
  static const Repair repairs[] = {
      {{"result-dtype", Level::kCorrection, TheLookup().types,
        "a result gets the dtype that the op gives, instead of a false declared one"},
       FalseResultType},
      {{"integer-function", Level::kCorrection, "exp expm1 log log10 log1p log2",
        "the exponential or logarithm of integers is typed float32"},
       IntegerFunction},
      {{"narrow-sum", Level::kCorrection, "reduce_sum",
        "a sum of int32 that is declared int32 stays int32"},
       NarrowSum},
  };
  return repairs;
}

}  // namespace pir::repair
