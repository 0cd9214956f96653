// What only training programs hold: readers, sparse gradients and second derivatives.

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

using legacy::VarKind;

// A reader is a queue that Python fills, so what is read from it is an input of the program.
bool Reader(Editor& r) {
  r.Drop();
  if (r.op().type != "read") return true;
  for (const Name out : r.op().Output("Out")) {
    r.Emit("data", {}, {{"out", out}},
           {{"name", AttrValue::String(out.str())},
            {"shape", AttrValue::Ints(r.DimsOf(out), legacy::AttrKind::kLongs)},
            {"dtype", DtypeCode(r.TypeOf(out))},
            {"place", 0}});
  }
  return true;
}

bool Remove(Editor& r) {
  r.Drop();
  return true;
}

// Whether only sums into other variables read `gradient`, and what they make of it while sparse.
bool IsOnlySummed(Editor& r, Name gradient) {
  constexpr size_t kMostSteps = 64;
  size_t steps = 0;
  for (std::vector<Name> pending = {gradient}; !pending.empty();) {
    const Name name = pending.back();
    pending.pop_back();
    for (const auto& [reader, block] : r.workspace().Readers(name)) {
      if (++steps > kMostSteps || reader->type != "sum") return false;
      const Name out = reader->OnlyOutput("Out");
      if (r.workspace().Writers(out).size() > 1 || out == reader->OnlyInput("X")) return false;
      const Var* const var = r.program().FindVar(block, out);
      if (var != nullptr && var->kind == VarKind::kSelectedRows) pending.push_back(out);
    }
  }
  return true;
}

// Apart from add_n, PIR's ops take only dense gradients.
bool DenseGradient(Editor& r) {
  const Name gradient = r.MaybeOut("W@GRAD");
  if (!gradient || r.Declaration(gradient).kind != VarKind::kSelectedRows) return false;
  Workspace& workspace = r.workspace();
  if (IsOnlySummed(r, gradient)) return false;
  r.Set({{"is_sparse", false}});
  r.Declaration(gradient).kind = VarKind::kTensor;
  for (std::vector<Name> pending = {gradient}; !pending.empty();) {
    const Name name = pending.back();
    pending.pop_back();
    for (const auto& [reader, block] : workspace.Readers(name)) {
      if (!workspace.MarkDense(*reader)) continue;  // One op may read every gradient.
      if (reader->type == "merge_selected_rows" ||
          reader->type == "get_tensor_from_selected_rows") {
        reader->type = "assign";
      }
      for (const legacy::Slot& slot : reader->outputs) {
        for (const Name out : slot.args) {
          Var* const var = r.program().FindVar(block, out);
          if (var == nullptr || var->kind != VarKind::kSelectedRows) continue;
          var->kind = VarKind::kTensor;
          pending.push_back(out);
        }
      }
    }
  }
  return true;
}

// The input of the forward op, which its gradient is named after. Null if there is no such
// variable.
Name Differentiated(Editor& r) {
  const Name gradient = r.MaybeOut("X@GRAD");
  if (!gradient) return {};
  const Name x = r.program().FindName(gradient.str().substr(0, gradient.str().rfind("@GRAD")));
  return x != gradient ? x : Name();
}

Name ForwardOutput(Editor& r, std::string_view slot) {
  const Name x = r.MaybeIn("X");
  const Op* const forward = x ? ForwardOp(r, x, r.MaybeIn("Y@GRAD") ? "Y" : "Out") : nullptr;
  return forward != nullptr && !forward->Output(slot).empty() ? forward->OnlyOutput(slot) : Name();
}

// Gradient ops have come to read more of their forward ops' variables.
bool ForwardVariables(Editor& r) {
  const std::string_view type = r.op().type;
  bool changed = false;
  const auto supply = [&](std::string_view slot, const auto& find) {
    const Name name = r.MaybeIn(slot) ? Name() : find();
    if (name) r.op().SetInput(slot, {name});
    changed = changed || name;
  };
  if (type == "affine_channel_grad") {
    supply("Bias", [&] { return r.MaybeIn("Scale"); });  // Only for its shape.
    return changed;
  }
  supply("X", [&] {
    // These two kinds need only the shape of X, which one of their gradients has. It cannot stand
    // in itself, because Paddle frees an operand early if only its shape is needed.
    if (type.starts_with("elementwise_")) return FullLike(r, r.In("Out@GRAD"), 0);
    return type == "pool2d_double_grad" ? FullLike(r, r.In("grad_x@GRAD"), 0) : Differentiated(r);
  });
  if (type == "elu_grad" || type == "nanmedian_grad")
    supply("Out", [&] { return ForwardOutput(r, "Out"); });
  if (type == "group_norm_grad") supply("Mean", [&] { return ForwardOutput(r, "Mean"); });
  if (r.replaces()) r.EmitSelf();
  return changed;
}

// Until 2.5 the step was not scaled.
bool AdadeltaRate(Editor& r) {
  if (r.MaybeIn("LearningRate")) return false;
  r.op().SetInput("LearningRate", {Full(r, r.TypeOf(r.In("Param")), {1}, 1)});
  r.EmitSelf();
  return true;
}

bool StraightThrough(Editor& r) {
  r.Store(r.In("Out@GRAD"), r.Out("X@GRAD"));
  return true;
}

Name OrZeros(Editor& r, std::string_view slot, Name model) {
  const Name given = r.MaybeIn(slot);
  return given ? given : FullLike(r, model, 0);
}

// Emits an op of another type with the attributes of this one.
void EmitAlike(Editor& r, std::string_view type, Args inputs, Args outputs) {
  Op op = r.MakeOp(type, inputs, outputs);
  op.attrs.assign(r.op().attrs.begin(), r.op().attrs.end());
  r.Emit(std::move(op));
}

Name ApplyAlike(Editor& r, std::string_view type, Name x, Name y, Name model) {
  const Name out = r.TempLike(model);
  EmitAlike(r, type, {{"X", x}, {"Y", y}}, {{"Out", out}});
  return out;
}

// A product f is linear in each factor. So DDOut is f(DDX, Y) + f(X, DDY), and the gradients of X
// and Y are those of f at DDX and DDY.
bool ProductSecondGradient(Editor& r) {
  r.Drop();
  const std::string_view first_gradient = r.op().type.substr(0, r.op().type.rfind('_'));
  const std::string_view product = first_gradient.substr(0, first_gradient.rfind('_'));
  const Name ddx = OrZeros(r, "DDX", r.In("X"));
  const Name ddy = OrZeros(r, "DDY", r.In("Y"));
  if (r.MaybeOut("X@GRAD") || r.MaybeOut("Y@GRAD") || r.MaybeOut("DX") || r.MaybeOut("DY")) {
    const auto target = [&](std::string_view slot, std::string_view other_name) {
      return r.MaybeOut(slot) ? r.MaybeOut(slot) : r.MaybeOut(other_name);
    };
    EmitAlike(r, first_gradient, {{"X", ddx}, {"Y", ddy}, {"Out@GRAD", r.In("DOut")}},
              {{"X@GRAD", target("X@GRAD", "DX")}, {"Y@GRAD", target("Y@GRAD", "DY")}});
  }
  if (const Name ddout = r.MaybeOut("DDOut")) {
    const Name by_x = ApplyAlike(r, product, ddx, r.In("Y"), ddout);
    r.Store(Add(r, by_x, ApplyAlike(r, product, r.In("X"), ddy, ddout)), ddout);
  }
  return true;
}

// A third gradient leaves out the second gradients that nothing produced.
bool AbsentGradient(Editor& r) {
  const bool is_sum = r.op().type == "elementwise_add_triple_grad";
  const std::string_view slots[][2] = {{is_sum ? "DDX" : "grad_grad_x", is_sum ? "D_DDOut" : "X"},
                                       {is_sum ? "DDY" : "grad_grad_y", is_sum ? "D_DDOut" : "Y"}};
  for (const auto& [slot, model] : slots) {
    if (!r.MaybeIn(slot)) r.op().SetInput(slot, {FullLike(r, r.In(model), 0)});
  }
  if (r.replaces()) r.EmitSelf();
  return r.replaces();
}

constexpr Repair kTrainingUpgrades[] = {
    {{"reader", Level::kUpgrade,
      "create_batch_reader create_double_buffer_reader create_py_reader "
      "create_recordio_file_reader create_shuffle_reader open_files read",
      "what is read from a reader becomes an input of the program"},
     Reader},
    {{"delete-var", Level::kUpgrade, "delete_var",
      "delete_var, which only frees memory, is left out"},
     Remove},
    {{"sparse-gradient", Level::kUpgrade, "lookup_table_grad lookup_table_v2_grad",
      "the sparse gradient of an embedding becomes dense, so a lazy optimizer updates every row"},
     DenseGradient},
    {{"forward-variables", Level::kUpgrade,
      "add_position_encoding_grad affine_channel_grad elementwise_add_grad elementwise_div_grad "
      "elementwise_sub_grad elu_grad group_norm_grad "
      "leaky_relu_grad nanmedian_grad pad_grad pool2d_double_grad soft_relu_grad",
      "a gradient op gets the variables of its forward op that it has come to need"},
     ForwardVariables},
    {{"adadelta-rate", Level::kUpgrade, "adadelta",
      "adadelta without a learning rate gets the rate 1"},
     AdadeltaRate},
    {{"straight-through", Level::kUpgrade, "stright_throuth_estimator_grad",
      "the gradient of a fake quantisation becomes assign"},
     StraightThrough},
    {{"second-gradient", Level::kUpgrade, "matmul_grad_grad mul_grad_grad",
      "the second gradient of an old matrix product becomes products and a first gradient"},
     ProductSecondGradient},
    {{"absent-gradient", Level::kUpgrade, "elementwise_add_triple_grad matmul_v2_triple_grad",
      "a second gradient that a third one lacks is zero"},
     AbsentGradient},
};

}  // namespace

std::span<const Repair> TrainingUpgrades() { return kTrainingUpgrades; }

}  // namespace pir::repair
