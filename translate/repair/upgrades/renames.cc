// Ops that live on under another name, perhaps with renamed slots or one more attribute.

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"
#include "translate/repair/retype.h"
#include "translate/spec/rule.h"

namespace pir::repair {
namespace {

// Gives the op, or its gradient, the type of its successor.
void Become(Editor& r, std::string_view type) {
  r.op().type = r.IsGradient() ? r.program().Keep(fmt::format("{}_grad", type)) : type;
}

// squeeze2, unsqueeze2 and transpose2 differ from their elders only by the XShape output.
bool AddXShape(Editor& r) {
  Become(r, r.program().Keep(fmt::format("{}2", r.op().type.substr(0, r.op().type.find('_')))));
  if (r.IsGradient()) return true;
  Dims dims = r.DimsOf(r.In("X"));
  dims.insert(dims.begin(), 0);
  r.op().SetOutput("XShape", {r.Temp(r.TypeOf(r.In("X")), dims)});
  return true;
}

bool Expand(Editor& r) {
  Become(r, "tile");
  r.RenameSlot("ExpandTimes", "RepeatTimes");
  r.RenameSlot("expand_times_tensor", "repeat_times_tensor");
  r.RenameAttr("expand_times", "repeat_times");
  return true;
}

bool TopK(Editor& r) {
  Become(r, "top_k_v2");
  r.Set({{"k", r.op().GetInt("k", 1)}, {"axis", -1}, {"largest", true}, {"sorted", true}});
  if (!r.IsGradient()) return true;
  // The old gradient has no k, and goes by the number of indices.
  const Name indices = r.In("Indices");
  r.op().SetInput("K", {Shape(r, indices, r.RankOf(indices) - 1, r.RankOf(indices))});
  r.EmitSelf();
  return true;
}

bool Diag(Editor& r) {
  Become(r, "diag_v2");
  r.RenameSlot("Diagonal", "X");
  r.Set({{"offset", 0}, {"padding_value", 0.0}});
  return true;
}

bool FillZerosLike(Editor& r) {
  if (r.Declaration(r.In("X")).kind != legacy::VarKind::kTensor) return false;
  r.op().type = "fill_any_like";
  r.Set({{"value", 0.0}, {"dtype", DtypeCode(r.TypeOf(r.Out("Out")))}});
  return true;
}

bool Fill(Editor& r) {
  if (r.MaybeIn("X")) return false;
  const legacy::Attr* const values = r.op().FindAttr("value");
  const Name out = r.Out("Out");
  const Name floats = r.Temp(DataType::kFloat32, r.op().GetInts("shape"));
  r.Emit("assign_value", {}, {{"Out", floats}},
         {{"dtype", DtypeCode(DataType::kFloat32)},
          {"shape", r.DimsOf(floats)},
          {"fp32_values", values != nullptr ? values->Decode() : AttrValue::Floats({})}});
  r.Store(Cast(r, floats, r.TypeOf(out)), out);
  return true;
}

bool Minus(Editor& r) {
  r.op().type = "elementwise_sub";
  r.Set({{"axis", -1}});
  return true;
}

bool TransferDtype(Editor& r) {
  r.op().type = "cast";
  return true;
}

bool ConditionalBlockInfer(Editor& r) {
  r.op().type = "conditional_block";
  return true;
}

bool Collective(Editor& r) {
  constexpr std::pair<std::string_view, std::string_view> kSuccessors[] = {
      {"c_allgather", "all_gather"},         {"c_allreduce", "all_reduce"},
      {"c_broadcast", "broadcast"},          {"alltoall", "all_to_all"},
      {"c_reducescatter", "reduce_scatter"}, {"c_reduce", "reduce"}};
  // In the order of their codes.
  constexpr std::string_view kReductions[] = {"_sum", "_max", "_min", "_prod"};
  const std::string_view type = r.op().type;
  // An old target still has the op, and may lack its successor.
  const TranslateOptions& options = r.workspace().options();
  for (const Rule& rule : options.definitions.rules().Find(type)) {
    if (rule.releases.contains(options.target) && r.TargetHas(rule.op)) return false;
  }
  for (int code = 0; code < std::ssize(kReductions); ++code) {
    if (type.ends_with(kReductions[code])) r.Set({{"reduce_type", code}});
  }
  r.op().type = std::ranges::find_if(kSuccessors, [&](const auto& names) {
                  return type.starts_with(names.first);
                })->second;
  r.RenameSlot("X", "x");
  r.RenameSlot("Out", "out");
  return true;
}

bool AxisNames(Editor& r) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"dims", "axis"}, {"dim1", "axis1"}, {"dim2", "axis2"}};
  bool changed = false;
  for (const auto& [old_name, name] : kNames) {
    if (r.op().FindAttr(old_name) == nullptr || r.op().FindAttr(name) != nullptr) continue;
    r.RenameAttr(old_name, name);
    changed = true;
  }
  return changed;
}

// These gave one answer for a whole tensor. Their successors answer for each element.
bool WholeTensorTest(Editor& r) {
  const Name x = r.In("X");
  const Name each = r.Temp(DataType::kBool, r.DimsOf(x));
  r.Emit(r.program().Keep(fmt::format("{}_v2", r.op().type)), {{"X", x}}, {{"Out", each}});
  const Name whole = Reduce(r, Reshape(r, each, {-1}), 0, true,
                            r.op().type == "isfinite" ? "reduce_all" : "reduce_any");
  Retype(r, r.Out("Out"), DataType::kBool);
  r.Store(whole, r.Out("Out"));
  return true;
}

constexpr Repair kRenamesUpgrades[] = {
    {{"add-xshape", Level::kUpgrade, "squeeze unsqueeze transpose transpose_grad",
      "the first versions of squeeze, unsqueeze and transpose become the second"},
     AddXShape},
    {{"expand-v1", Level::kUpgrade, "expand expand_grad",
      "the first version of expand becomes tile"},
     Expand},
    {{"top-k-v1", Level::kUpgrade, "top_k top_k_grad", "top_k becomes top_k_v2 on the last axis"},
     TopK},
    {{"diag-v1", Level::kUpgrade, "diag", "diag becomes diag_v2"}, Diag},
    {{"fill-zeros-like", Level::kUpgrade, "fill_zeros_like fill_zeros_like2",
      "fill_zeros_like becomes fill_any_like"},
     FillZerosLike},
    {{"fill-v1", Level::kUpgrade, "fill", "a fill with a list of values becomes assign_value"},
     Fill},
    {{"minus", Level::kUpgrade, "minus", "minus becomes elementwise_sub"}, Minus},
    {{"transfer-dtype", Level::kUpgrade, "transfer_dtype", "transfer_dtype becomes cast"},
     TransferDtype},
    {{"conditional-block-infer", Level::kUpgrade, "conditional_block_infer",
      "conditional_block_infer becomes conditional_block"},
     ConditionalBlockInfer},
    {{"collective-v1", Level::kUpgrade,
      "alltoall c_allgather c_allreduce_max c_allreduce_min c_allreduce_prod c_broadcast "
      "c_reduce_max c_reduce_min c_reduce_prod c_reduce_sum c_reducescatter",
      "a removed collective op becomes its successor"},
     Collective},
    {{"axis-names", Level::kUpgrade, "flip roll trace",
      "the attributes dims, dim1 and dim2 of Paddle 1.8 become axis, axis1 and axis2"},
     AxisNames},
    {{"whole-tensor-test", Level::kUpgrade, "isfinite isinf isnan",
      "a test of a whole tensor becomes a test of each element and a reduction"},
     WholeTensorTest},
};

}  // namespace

std::span<const Repair> RenameUpgrades() { return kRenamesUpgrades; }

}  // namespace pir::repair
