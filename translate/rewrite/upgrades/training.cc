// What only training programs hold: readers, sparse gradients and second derivatives.

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "translate/rewrite/algebra.h"
#include "translate/rewrite/families.h"

namespace pir::rewrite {
namespace {

using legacy::VarKind;

// A reader is a queue that Python fills, so what is read from it is an input of the program.
bool Reader(Rewriter& r) {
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

bool Remove(Rewriter& r) {
  r.Drop();
  return true;
}

// PIR's ops take only dense gradients. One that nothing reads may stay sparse, as Paddle leaves it.
bool DenseGradient(Rewriter& r) {
  const Name gradient = r.MaybeOut("W@GRAD");
  if (!gradient || r.Declaration(gradient).kind != VarKind::kSelectedRows) return false;
  Workspace& workspace = r.workspace();
  if (workspace.Readers(gradient).empty()) return false;
  r.Set({{"is_sparse", false}});
  r.Declaration(gradient).kind = VarKind::kTensor;
  for (std::vector<Name> pending = {gradient}; !pending.empty();) {
    const Name name = pending.back();
    pending.pop_back();
    for (const auto& [reader, block] : workspace.Readers(name)) {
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

// The op whose gradient this is. A gradient is named after its variable.
const Op* ForwardOp(Rewriter& r) {
  const std::string_view type = r.op().type.substr(0, r.op().type.rfind('_'));
  for (const legacy::Slot& slot : r.op().inputs) {
    if (!slot.name.ends_with("@GRAD") || slot.args.empty()) continue;
    const std::string_view gradient = slot.args[0].str();
    const Name result = r.program().FindName(gradient.substr(0, gradient.find("@GRAD")));
    if (!result) continue;
    for (const Site& writer : r.workspace().Writers(result)) {
      if (writer.op->type == type && (writer.block == r.block() || writer.block == 0))
        return writer.op;
    }
  }
  return nullptr;
}

// Gradient ops have come to read more of their forward ops' variables.
bool ForwardVariables(Rewriter& r) {
  const std::string_view type = r.op().type;
  bool changed = false;
  for (const std::string_view slot :
       {type == "elu_grad" ? "Out" : "X", type == "group_norm_grad" ? "Mean" : "X"}) {
    if (r.MaybeIn(slot)) continue;
    // A broadcast went only one way then, so X had the shape of the result, which is all they need.
    std::span<const Name> names = r.op().Input("Out@GRAD");
    if (!type.starts_with("elementwise_")) {
      const Op* const forward = ForwardOp(r);
      if (forward == nullptr) return changed;
      names = slot == "X" ? forward->Input(slot) : forward->Output(slot);
    }
    r.op().SetInput(slot, {names.begin(), names.end()});
    changed = true;
  }
  return changed;
}

// Until 2.5 the step was not scaled.
bool AdadeltaRate(Rewriter& r) {
  if (r.MaybeIn("LearningRate")) return false;
  r.op().SetInput("LearningRate", {Full(r, r.TypeOf(r.In("Param")), {1}, 1)});
  r.EmitSelf();
  return true;
}

bool StraightThrough(Rewriter& r) {
  r.Store(r.In("Out@GRAD"), r.Out("X@GRAD"));
  return true;
}

Name OrZeros(Rewriter& r, std::string_view slot, Name model) {
  const Name given = r.MaybeIn(slot);
  return given ? given : FullLike(r, model, 0);
}

// Emits an op of another type with the attributes of this one.
void EmitAlike(Rewriter& r, std::string_view type, Args inputs, Args outputs) {
  Op op = r.MakeOp(type, inputs, outputs);
  op.attrs.assign(r.op().attrs.begin(), r.op().attrs.end());
  r.Emit(std::move(op));
}

Name ApplyAlike(Rewriter& r, std::string_view type, Name x, Name y, Name model) {
  const Name out = r.TempLike(model);
  EmitAlike(r, type, {{"X", x}, {"Y", y}}, {{"Out", out}});
  return out;
}

// A product f is linear in each factor. So DDOut is f(DDX, Y) + f(X, DDY), and the gradients of X
// and Y are those of f at DDX and DDY.
void ProductSecondGradient(Rewriter& r) {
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
}

void QuotientSecondGradient(Rewriter& r) {
  const Name y = r.In("Y");
  const Name out = r.In("Out");
  const Name ddy = OrZeros(r, "DDY", y);
  const Name ddx = OrZeros(r, "DDX", out);
  const Name change = Sub(r, ddx, ApplyAlike(r, "elementwise_mul", out, ddy, out));
  const Name ddout = ApplyAlike(r, "elementwise_div", change, y, out);
  if (r.MaybeOut("DOut") || r.MaybeOut("Y@GRAD")) {
    const Name back = Scale(r, r.In("DX"), -1);
    if (const Name target = r.MaybeOut("DOut")) {
      r.Store(ApplyAlike(r, "elementwise_mul", back, ddy, out), target);
    }
    if (const Name target = r.MaybeOut("Y@GRAD")) {
      EmitAlike(r, "elementwise_add_grad",
                {{"X", out}, {"Y", y}, {"Out@GRAD", Mul(r, ddout, back)}},
                {{"X@GRAD", Name()}, {"Y@GRAD", target}});
    }
  }
  r.Store(ddout, r.MaybeOut("DDOut"));
}

bool SecondGradient(Rewriter& r) {
  const std::string_view type = r.op().type;
  r.Drop();
  if (type == "elementwise_div_grad_grad") {
    QuotientSecondGradient(r);
  } else if (type == "elementwise_sub_grad_grad") {
    const Name ddx = OrZeros(r, "DDX", r.In("DOut"));
    const Name ddy = OrZeros(r, "DDY", r.In("Y"));
    r.Store(ApplyAlike(r, "elementwise_sub", ddx, ddy, r.In("DOut")), r.MaybeOut("DDOut"));
  } else if (type == "reshape2_grad_grad") {
    r.Store(ReshapeLike(r, r.In("DDX"), r.In("DOut")), r.MaybeOut("DDOut"));
  } else {
    ProductSecondGradient(r);
  }
  return true;
}

constexpr Rewrite kTrainingUpgrades[] = {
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
      "elementwise_add_grad elementwise_div_grad elementwise_sub_grad elu_grad group_norm_grad "
      "leaky_relu_grad pad_grad",
      "a gradient op gets the variables of its forward op that it has come to need"},
     ForwardVariables},
    {{"adadelta-rate", Level::kUpgrade, "adadelta",
      "adadelta without a learning rate gets the rate 1"},
     AdadeltaRate},
    {{"straight-through", Level::kUpgrade, "stright_throuth_estimator_grad",
      "the gradient of a fake quantisation becomes assign"},
     StraightThrough},
    {{"second-gradient", Level::kUpgrade,
      "elementwise_div_grad_grad elementwise_mul_grad_grad elementwise_sub_grad_grad "
      "matmul_grad_grad mul_grad_grad reshape2_grad_grad",
      "a second gradient becomes forward ops and first gradients"},
     SecondGradient},
};

}  // namespace

std::span<const Rewrite> TrainingUpgrades() { return kTrainingUpgrades; }

}  // namespace pir::rewrite
