#include "transform/loaders/loaders.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/core/structure.h"
#include "transform/engine/algebra.h"
#include "transform/loaders/interface.h"

namespace pir::transform {
namespace {

void WidenConstant(Rewriter& e) {
  const Attribute value = e.op().attribute("value");
  if (!value.is_real() || value.is(AttrKind::kFloat64) || e.specs().WritesAny(e.op())) return;
  // An int64 beyond a double's digits keeps them. No pass reads such a constant.
  if (value.is_integer() && (value.as_int() > (1LL << 53) || value.as_int() < -(1LL << 53))) return;
  e.Set("value", value.as_double());
}

// Plain text does not show the width of a number.
void NarrowBias(Rewriter& e) {
  const Attribute bias = e.op().attribute("bias");
  if (!bias.is(AttrKind::kFloat64) ||
      std::abs(bias.as_double()) > std::numeric_limits<float>::max())
    return;
  const auto narrow = static_cast<float>(bias.as_double());
  if (narrow == bias.as_double() || Dtype(e.op().operand(0)) == DataType::kFloat32)
    e.Set("bias", Attribute::Float32(e.context(), narrow));
}

// Paddle 3's exporter stacks a list of sizes. The passes do not see that a list still needs its
// items, and overwrite them.
void StackSizes(Rewriter& e) {
  const auto is_number = [](Value item) {
    return item.type().is(TypeKind::kTensor) && HasOneElement(item.type());
  };
  const std::span<const ValueSpec> fields = e.specs().Of(e.op())->operands;
  for (size_t i = 0; i < fields.size() && fields.size() == e.op().num_operands(); ++i) {
    const Operation* const combine = e.op().operand(i).defining_op();
    if (fields[i].kind != ValueKind::kInts || combine == nullptr ||
        combine->name() != structure::kCombine)
      continue;
    Results items = combine->operands();
    if (items.size() == 1 && items[0].type().is(TypeKind::kTensor) && Rank(items[0]) == 1) {
      e.SetOperand(i, items[0]);
    } else if (!items.empty() && std::ranges::all_of(items, is_number)) {
      const DataType dtype = Dtype(std::ranges::max(items, {}, Dtype));
      for (Value& item : items)
        item = e.Cast(Rank(item) == 0 ? item : Reshaped(e, item, {}), dtype);
      e.SetOperand(i, e.Emit("stack", {e.List(items)}));
    }
  }
}

// Quantisation leaves its measurements in persistable variables that nothing loads.
void DropStore(Rewriter& e) {
  if (e.op().num_operands() != 1 || e.op().parent()->parent_op() != nullptr) return;
  Operation* const maker = e.op().operand(0).defining_op();
  if (maker != nullptr && maker->naming() == Naming::kNone) maker->set_attribute("persistable", {});
  e.op().Erase();
  e.Edited();
}

bool IsForInference(const Program& program) {
  const auto is_gradient = [](const Operation& op) { return op.name().ends_with("_grad"); };
  return !Outputs(program).empty() &&
         std::none_of(program.block()->begin(), program.block()->end(), is_gradient);
}

}  // namespace

void AdaptToLoaders(Program& program, const SpecTable& specs, Log& log) {
  Driver driver(program, {program.release(), program.release(), specs}, log);
  // Paddle 3's own exports write in place only where the model's author did.
  if (HasFeeds(program)) {
    WriteOutOfPlace(driver);
    driver.Apply({Editing("stack-sizes", TakingIntegers(), StackSizes),
                  DropOutputScales(/*keeps_apart=*/true)});
  }
  ArrangePorts(driver);
  driver.Apply(
      {Editing("wide-constant", Ops("full full_batch_size_like"), WidenConstant,
               "pd_op.full: the predictor's passes crash on a value that is not float64"),
       Editing("narrow-bias", Ops("scale"), NarrowBias,
               "pd_op.scale: the predictor's passes crash on a bias that is not float32")});
  if (!IsForInference(program)) return;
  driver.Apply(
      {Editing("drop-store", Ops("builtin.set_parameter"), DropStore,
               "builtin.set_parameter: the loaders take no such op in an inference program")});
}

void NarrowNumbers(Program& program, const SpecTable& specs) {
  const ProgramSpecs known(program, specs);
  program.block()->Walk([&](Operation& op) {
    const OpSpec* const spec = known.Of(op);
    if (spec == nullptr || op.num_results() == 0 || !op.result(0).type() ||
        op.result(0).type().dtype() != DataType::kFloat32)
      return;
    for (const AttributeSpec& field : spec->attributes) {
      const Attribute number = op.attribute(field.name);
      if (field.type == AttrType::kScalar && field.name != "value" && number.is(AttrKind::kFloat64))
        op.set_attribute(field.name,
                         Attribute::Float32(op.context(), static_cast<float>(number.as_double())));
    }
  });
}

void DeclareAsStored(Program& program,
                     const absl::flat_hash_map<std::string_view, DataType>& dtypes) {
  Log log;
  Driver(program, {program.release(), program.release(), SpecTable::Builtin()}, log)
      .Apply({Editing("stored-dtype", Ops(structure::kParameter), [&](Rewriter& e) {
        const auto stored = dtypes.find(e.op().given_name().value_or(""));
        if (stored == dtypes.end() || !IsStored(e.op())) return;
        TensorDesc desc = e.ResultType().desc();
        const DataType declared = std::exchange(desc.dtype, stored->second);
        e.op().result(0).set_type(Type::Shaped(e.context(), desc));
        e.Wrap(e.op().result(0), [&] { return e.Cast(e.op().result(0), declared); });
      })});
  log.ThrowErrors();
}

}  // namespace pir::transform
