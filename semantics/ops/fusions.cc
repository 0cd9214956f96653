// Ops that stand for a short chain of arithmetic, products and activations.
#include <algorithm>
#include <functional>

#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/dense.h"

namespace pir::semantics::fusions {
namespace {

// Of a gated activation, the first half of the features is the gate.
bool IsGated(const OpView& op) {
  return op.Text("act_method") == "swiglu" || op.Text("act_method") == "geglu";
}

void InferBiasAct(Query& op) {
  Sizes shape = op.Shape(0, 1);
  if (IsGated(op)) shape.back() = shape.back() / 2;
  if (op.Has("dequant_scales") || op.Real("quant_scale") > 0)
    op.result().dtype = DataType::kUndefined;
  op.Set(shape);
}

void BiasAct(Call& op) {
  if (op.Has("dequant_scales") || op.Has("shift") || op.Has("smooth") || op.Real("quant_scale") > 0)
    throw Error("pirkit runs it only without quantisation");
  const Array<double> x = op.Copy<double>(op.Input());
  if (op.Has("bias")) Added(op, x, op.Input("bias"));
  if (!IsGated(op)) return op.Set(Activated(x, op.Text("act_method")));
  const Activation gate = ActivationNamed(op.Text("act_method") == "swiglu" ? "swish" : "gelu");
  const Array<double> out = op.New<double>(op.ResultShape());
  const int64_t half = out.dim(-1);
  for (int64_t i = 0; i < out.size(); ++i) {
    const int64_t own = i / half * x.dim(-1) + i % half;
    out[i] = gate(x[own]) * x[own + half];
  }
  op.Set(out);
}

void DropoutAdd(Call& op) {
  op.Set(Added(op, Dropped(op, op.Copy<double>(op.Input("x")), "p", "mode"), op.Input("y")));
}

// The operand of lower rank lines up with the other from `axis` on, or at the end for -1.
template <typename Operation>
Array<double> Combined(const Call& op, const Tensor& x, const Tensor& y) {
  const size_t rank = std::max(x.shape().size(), y.shape().size());
  const auto aligned = [&](const Tensor& operand) {
    Dims shape = operand.shape();
    if (shape.size() == rank || op.Int("axis") == -1) return operand;
    shape.insert(shape.begin(),
                 Checked(op.Int("axis"), static_cast<int64_t>(rank - shape.size() + 1)), 1);
    shape.resize(rank, 1);
    return operand.Reshaped(shape);
  };
  const Dims shape = BroadcastShape(aligned(x).shape(), aligned(y).shape());
  const Array<double> out = op.Copy<double>(op.Broadcasted(aligned(x), shape));
  const auto other = op.As<double>(op.Broadcasted(aligned(y), shape));
  std::transform(out.begin(), out.end(), other.begin(), out.begin(), Operation());
  return out;
}

// The list names an outer and an inner function, of which one is arithmetic. An inner activation
// applies to y alone.
void ElementwiseActivation(Call& op) {
  const std::span<const Attribute> names = op.attribute("functor_list").as_array();
  if (names.size() != 2) throw Error("functor_list must name two functions");
  const bool activates_last = names[1].as_string().starts_with("elementwise_");
  const std::string_view arithmetic = names[activates_last ? 1 : 0].as_string();
  const std::string_view activation = names[activates_last ? 0 : 1].as_string();
  if (arithmetic != "elementwise_add" && arithmetic != "elementwise_mul")
    throw Error("functor_list must name a sum or a product");
  const auto combine =
      arithmetic == "elementwise_add" ? Combined<std::plus<>> : Combined<std::multiplies<>>;
  const auto activate = [&](const Tensor& input) {
    Array<double> x = op.Copy<double>(input);
    if (activation != "scale") return Activated(x, activation);
    std::ranges::transform(
        x, x.begin(), [factor = op.Real("scale")](double element) { return element * factor; });
    return x;
  };
  const Array<double> inner =
      activates_last ? combine(op, op.Input("x"), op.Input("y")) : activate(op.Input("y"));
  op.Set(0, activates_last ? activate(inner.tensor()) : combine(op, op.Input("x"), inner.tensor()));
  op.Set(1, inner);
}

void RepeatedFcRelu(Call& op) {
  const std::vector<Tensor>& weights = op.Items("w");
  const std::vector<Tensor>& biases = op.Items("bias");
  if (weights.empty() || weights.size() != biases.size())
    throw Error("it needs a bias for each weight");
  std::vector<Tensor> layers;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Array<double> sums =
        Affine(op, i == 0 ? op.Input() : layers.back(), weights[i], biases[i]);
    layers.push_back(op.Cast(Activated(sums, "relu").tensor(), op.Input().dtype()));
  }
  op.Set(1, layers.back());
  layers.pop_back();
  op.Set(0, std::move(layers));
}

// The square of the product, less the product of the squares, as in a factorisation machine.
void SquaredMatSub(Call& op) {
  const auto squared = [&](const Tensor& input) {
    const Array<double> x = op.Copy<double>(input);
    for (double& element : x) element *= element;
    return x;
  };
  const Array<double> x = squared(op.Input("x"));
  const Array<double> y = squared(op.Input("y"));
  const Array<double> product = squared(Affine(op, op.Input("x"), op.Input("y")).tensor());
  const Array<double> out = Affine(op, x.tensor(), y.tensor());
  const double factor = op.Real("scalar");
  for (int64_t i = 0; i < out.size(); ++i) out[i] = (product[i] - out[i]) * factor;
  op.Set(0, x);
  op.Set(1, y);
  op.Set(2, product);
  op.Set(3, out);
}

constexpr TypeFunction kTypeRules[] = {{"bias_act", InferBiasAct}};

constexpr Kernel kKernels[] = {
    {"fused_bias_act", BiasAct},
    {"fused_dropout_add", DropoutAdd},
    {"fused_elemwise_activation fused_elemwise_add_activation", ElementwiseActivation},
    {"fusion_repeated_fc_relu", RepeatedFcRelu},
    {"fusion_squared_mat_sub", SquaredMatSub},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::fusions
