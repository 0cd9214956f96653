// Attributes that Paddle's translator drops, misreads or fills with zeros.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "ir/base/system/reals.h"
#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// As the kernel's `stod` reads it: after spaces and a plus sign, and whatever follows the number.
double LeadingNumber(std::string_view text) {
  std::string_view rest = Trim(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  if (os::ReadReal(rest.data(), rest.data() + rest.size(), number).ec != std::errc())
    throw Error(fmt::format("the attribute 'str_value' is {}, which no float holds", Quote(text)));
  return number;
}

// The legacy kernel reads the text if there is one. The float beside it is rounded, or just 0.
bool ConstantText(Editor& r) {
  const std::string_view text = r.op().GetString("str_value");
  if (text.empty() || r.MaybeIn("ValueTensor")) return false;
  const double real = LeadingNumber(text);
  const double stored = r.op().GetReal("value", 0);
  const DataType dtype = DataTypeOfCode(r.op().GetInt("dtype", 5)).value_or(DataType::kFloat32);
  const bool is_wide = dtype == DataType::kFloat64 || dtype == DataType::kInt32 ||
                       dtype == DataType::kInt64 || dtype == DataType::kComplex128;
  const double needed = is_wide ? real : static_cast<float>(real);
  const std::optional<int64_t> integer = ParseNumber<int64_t>(text);
  constexpr double kExact = 0x1p53;
  if (integer && dtype == DataType::kInt64 && std::abs(real) >= kExact) {
    r.Set({{"value", AttrValue::Long(*integer)}});
    return true;
  }
  if (needed == stored || (std::isnan(needed) && std::isnan(stored))) return false;
  r.Set({{"value", AttrValue::Double(real)}});
  return true;
}

// PIR's reductions have no reduce_all: an empty list of axes says it.
bool ReduceAll(Editor& r) {
  const legacy::Attr* const axes = r.op().FindAttr("dim");
  if (!r.op().GetBool("reduce_all", false) || axes == nullptr || legacy::IsVariable(axes->kind)) {
    return false;
  }
  const auto count = std::ssize(r.op().GetInts("dim"));
  if (count == 0 || count >= r.RankOf(r.In("X"))) return false;
  r.Set({{"dim", Dims{}}});
  return true;
}

// An op type, and its flags that are true if the file does not have them. Gradients share them.
struct TrueFlags {
  std::string_view type;
  std::string_view flags;
  bool has_gradient = false;
};

constexpr TrueFlags kTrueFlags[] = {
    {"affine_grid", "align_corners", true},
    {"beam_search", "is_accumulated"},
    {"c_concat", "use_calc_stream use_model_parallel"},
    {"c_identity", "use_calc_stream use_model_parallel"},
    {"c_split", "use_model_parallel"},
    {"coalesce_tensor", "use_align"},
    {"ctc_align", "merge_repeated"},
    {"cvm", "use_cvm", true},
    {"distribute_fpn_proposals", "pixel_offset"},
    {"fused_embedding_fc_lstm", "use_peepholes use_seq"},
    {"fused_seqpool_cvm", "use_cvm", true},
    {"fused_token_prune", "keep_first_token"},
    {"fusion_gru", "use_seq"},
    {"fusion_lstm", "use_peepholes use_seq"},
    {"fusion_seqpool_cvm_concat", "use_cvm"},
    {"generate_proposals_v2", "pixel_offset"},
    {"grid_sampler", "align_corners", true},
    {"lstm", "use_peepholes", true},
    {"lu", "pivots", true},
    {"lu_unpack", "unpack_ludata unpack_pivots", true},
    {"matrix_nms", "normalized"},
    {"matrix_rank", "use_default_tol"},
    {"multiclass_nms3", "normalized"},
    {"multihead_matmul", "transpose_K"},
    {"pool2d_grad", "exclusive"},
    {"pool3d_grad", "exclusive"},
    {"print",
     "is_forward print_tensor_layout print_tensor_lod print_tensor_name "
     "print_tensor_shape print_tensor_type"},
    {"prior_box", "clip flip"},
    {"put_along_axis", "Include_self", true},
    {"pyramid_hash", "use_filter", true},
    {"save_combine", "overwrite"},
    {"scatter", "overwrite", true},
    {"softmax_with_cross_entropy_grad", "numeric_stable_mode use_softmax"},
    {"top_k_v2", "largest sorted", true},
    {"triangular_solve", "upper", true},
    {"viterbi_decode", "include_bos_eos_tag"},
    {"yolo_box", "clip_bbox"},
    {"yolov3_loss", "use_label_smooth", true},
};

std::string TypesWithTrueFlags() {
  std::string types;
  for (const TrueFlags& entry : kTrueFlags) {
    types.append(types.empty() ? "" : " ").append(entry.type);
    if (entry.has_gradient) types.append(" ").append(entry.type).append("_grad");
  }
  return types;
}

bool MissingFlag(Editor& r) {
  const std::string_view type = r.op().type;
  const auto* const entry = std::ranges::find_if(kTrueFlags, [&](const TrueFlags& each) {
    return type == each.type ||
           (type.starts_with(each.type) && type.substr(each.type.size()) == "_grad");
  });
  bool changed = false;
  for (const std::string_view flag : Split(entry->flags, " ")) {
    if (r.op().FindAttr(flag) != nullptr) continue;
    r.Set({{flag, true}});
    changed = true;
  }
  return changed;
}

bool MissingDtype(Editor& r) {
  if (r.op().FindAttr("dtype") != nullptr) return false;
  const Name result = r.MaybeOut("Index")     ? r.Out("Index")
                      : r.MaybeOut("Indices") ? r.Out("Indices")
                                              : r.MaybeOut("Out");
  if (!result) return false;
  r.Set({{"dtype", DtypeCode(r.TypeOf(result))}});
  return true;
}

Name FusedActivation(Editor& r, Name x, std::string_view activation) {
  const double alpha = r.op().GetReal("fuse_alpha", 0);
  const double beta = r.op().GetReal("fuse_beta", 0);
  if (activation == "relu6") return Clip(r, x, 0, alpha > 0 ? alpha : 6);
  if (activation == "clip") return Clip(r, x, alpha, beta);
  if (activation == "leaky_relu") return Unary(r, activation, x, {{"alpha", alpha}});
  if (activation == "hard_sigmoid")
    return Unary(r, activation, x, {{"slope", alpha}, {"offset", beta}});
  if (activation.starts_with("gelu")) {
    return Unary(r, "gelu", x, {{"approximate", activation == "gelu_tanh"}});
  }
  return Unary(r, activation, x);
}

// oneDNN's passes fold a bias, a residual and an activation into the convolution.
bool FusedConvolution(Editor& r) {
  Op& op = r.op();
  if (!op.GetBool("use_mkldnn", false)) return false;
  const Name bias = r.MaybeIn("Bias");
  const Name residual =
      op.GetBool("fuse_residual_connection", false) ? r.MaybeIn("ResidualData") : Name();
  std::string_view activation = op.GetString("fuse_activation");
  if (activation.empty() && op.GetBool("fuse_relu", false)) activation = "relu";
  if (!bias && !residual && activation.empty()) return false;

  const Name out = r.Out("Output");
  Name x = r.TempLike(out);
  op.SetInput("Bias", {});
  op.SetInput("ResidualData", {});
  op.SetOutput("Output", {x});
  r.EmitSelf();
  if (bias) {
    Dims shape(r.DimsOf(out, 3).size(), 1);
    shape[op.GetString("data_format").ends_with("C") ? shape.size() - 1 : 1] = -1;
    x = Add(r, x, Reshape(r, bias, shape));
  }
  if (residual) x = Add(r, x, residual);
  r.Store(activation.empty() ? x : FusedActivation(r, x, activation), out);
  return true;
}

// Paddle 3 has a check the wrong way round: it needs both Y and target_lod, and reads only Y.
bool OffsetsSource(Editor& r) {
  const Dims offsets = r.op().GetInts("target_lod");
  if (static_cast<bool>(r.MaybeIn("Y")) != offsets.empty()) return false;
  if (offsets.empty()) {
    r.Set({{"target_lod", Dims{0}}});
  } else {
    r.op().SetInput("Y", {Int32s(r, offsets)});
    r.EmitSelf();
  }
  return true;
}

bool TensorExponent(Editor& r) {
  const Name factor = r.MaybeIn("FactorTensor");
  if (!factor) return false;
  const Name x = r.In("X");
  const Name exponent = Cast(r, Reshape(r, factor, {}), r.TypeOf(x));
  if (r.IsGradient()) {
    const Name slope = Mul(r, Binary(r, "elementwise_pow", x, Scale(r, exponent, 1, -1)), exponent);
    r.Store(Mul(r, r.In("Out@GRAD"), slope), r.Out("X@GRAD"));
  } else {
    r.Store(Binary(r, "elementwise_pow", x, exponent), r.Out("Out"));
  }
  return true;
}

// Paddle 2 takes the number of steps from `bit_length`, and Paddle 3 from `qmax`.
bool QuantisedBits(Editor& r) {
  const int64_t bits = r.op().GetInt("bit_length", 8);
  if (bits == 8 || bits < 2 || bits > 31 || r.op().FindAttr("qmax") != nullptr) return false;
  const int64_t steps = int64_t{1} << (bits - 1);
  r.Set({{"qmin", -steps}, {"qmax", steps - 1}});
  return true;
}

// The indices that put a list of distinct numbers in order.
Name SortingOrder(Editor& r, Name list) {
  const Name order = r.Temp(DataType::kInt64, {kDynamic});
  r.Emit("argsort", {{"X", list}}, {{"Out", r.TempLike(list)}, {"Indices", order}},
         {{"axis", 0}, {"descending", false}});
  return order;
}

// Without is_sorted, the legacy op ignores its axis and its flags, and always gives the inverse.
bool UnsortedUnique(Editor& r) {
  if (r.op().GetBool("is_sorted", false)) return false;
  const Name x = r.In("X");
  const Name sorted = r.Temp(r.TypeOf(x), {kDynamic});
  const Name firsts = r.Temp(DataType::kInt64, {kDynamic});
  const Name inverse = r.Temp(DataType::kInt64, {kDynamic});
  r.Emit("unique", {{"X", x}}, {{"Out", sorted}, {"Indices", firsts}, {"Index", inverse}},
         {{"is_sorted", true},
          {"return_index", true},
          {"return_inverse", true},
          {"return_counts", false},
          {"axis", Dims{}},
          {"dtype", DtypeCode(DataType::kInt64)}});
  const Name order = SortingOrder(r, firsts);
  if (const Name index = r.MaybeOut("Index")) {
    const Name places = Gather(r, SortingOrder(r, order), inverse);
    const bool is_narrow =
        r.op().GetInt("dtype", DtypeCode(r.TypeOf(index))) == DtypeCode(DataType::kInt32);
    r.Store(is_narrow ? Cast(r, places, DataType::kInt32) : places, index);
  }
  r.Store(Gather(r, sorted, order), r.Out("Out"));
  return true;
}

}  // namespace

std::span<const Repair> AttributeCorrections() {
  static const std::string types_with_true_flags = TypesWithTrueFlags();
  static const Repair repairs[] = {
      {{"constant-text", Level::kCorrection, "fill_constant fill_constant_batch_size_like",
        "a constant is read from str_value, not from the float beside it"},
       ConstantText},
      {{"reduce-all", Level::kCorrection,
        "reduce_all reduce_any reduce_max reduce_mean reduce_min reduce_prod reduce_sum",
        "a reduction with reduce_all covers every axis, whatever dim says"},
       ReduceAll},
      {{"quantised-bits", Level::kCorrection, "quantize_linear dequantize_linear",
        "quantisation keeps the steps that bit_length gives"},
       QuantisedBits},
      {{"missing-flag", Level::kCorrection, types_with_true_flags,
        "a flag that the file lacks gets its legacy default, true"},
       MissingFlag},
      {{"missing-dtype", Level::kCorrection,
        "arg_max arg_min cummax cummin empty eye fill_constant_batch_size_like gaussian_random "
        "linspace randperm uniform_random uniform_random_batch_size_like unique",
        "a dtype that the file lacks is that of the result"},
       MissingDtype},
      {{"fused-convolution", Level::kCorrection, "conv2d conv2d_transpose conv3d depthwise_conv2d",
        "a bias, residual or activation that oneDNN fused into a convolution becomes an op again"},
       FusedConvolution},
      {{"offsets-source", Level::kCorrection, "lod_reset",
        "lod_reset gets both an input and an attribute with offsets, as Paddle 3 demands"},
       OffsetsSource},
      {{"tensor-exponent", Level::kCorrection, "pow pow_grad",
        "pow reads its exponent from FactorTensor"},
       TensorExponent},
      {{"unsorted-unique", Level::kCorrection, "unique",
        "unique without is_sorted keeps the order of first occurrence"},
       UnsortedUnique},
  };
  return repairs;
}

}  // namespace pir::repair
