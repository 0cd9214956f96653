// Ops on tensor arrays that Paddle translates to ops on tensors, which cannot run.

#include <span>
#include <string_view>

#include <pirkit/ir/type.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

bool IsArray(Editor& r, Name name) {
  const Var* const var = name ? r.program().FindVar(r.block(), name) : nullptr;
  return var != nullptr && var->kind == legacy::VarKind::kTensorArray;
}

bool ArraySum(Editor& r) {
  if (!IsArray(r, r.MaybeIn("X")) || !r.TargetHas("pd_op.add_n_array")) return false;
  if (r.op().Input("X").size() == 1) {
    r.op().type = "assign";
  } else {
    r.Set({{"of_arrays", true}});
  }
  return true;
}

Name Stacked(Editor& r, Name array) {
  Dims dims = r.DimsOf(array);
  dims.insert(dims.begin(), kDynamic);
  const Name out = r.Temp(r.TypeOf(array), dims);
  r.Emit("tensor_array_to_tensor", {{"X", array}},
         {{"Out", out}, {"OutIndex", r.Temp(DataType::kInt32, {kDynamic})}},
         {{"axis", 0}, {"use_stack", true}});
  return out;
}

// PIR has no gradient for the slice of an array, so this takes that of the stacked elements.
bool ArraySliceGradient(Editor& r) {
  const Name array = r.MaybeIn("Input");
  if (!IsArray(r, array) || !r.TargetHas("pd_op.tensor_to_array")) return false;
  const Name given = r.In("Out@GRAD");
  const Name wanted = r.Out("Input@GRAD");
  const Name whole = Stacked(r, array);
  const Name part = IsArray(r, given) ? Stacked(r, given) : Unsqueeze(r, given, 0);
  const Name gradient = r.TempLike(whole);
  r.op().SetInput("Input", {whole});
  r.op().SetInput("Out@GRAD", {part});
  r.op().SetOutput("Input@GRAD", {gradient});
  r.Set({{"decrease_axis", Dims{}}});
  r.EmitSelf();
  r.Emit("tensor_array_to_tensor_grad", {{"X", array}, {"Out@GRAD", gradient}},
         {{"X@GRAD", wanted}}, {{"axis", 0}, {"use_stack", true}});
  return true;
}

constexpr Repair kArraysCorrections[] = {
    {{"array-sum", Level::kCorrection, "sum", "a sum of tensor arrays becomes add_n_array"},
     ArraySum},
    {{"array-slice-gradient", Level::kCorrection, "slice_grad",
      "the gradient of a slice of a tensor array is taken on the stacked elements"},
     ArraySliceGradient},
};

}  // namespace

std::span<const Repair> ArrayCorrections() { return kArraysCorrections; }

}  // namespace pir::repair
