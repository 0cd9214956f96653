#include "model/stored_types.h"

#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/builder.h>

#include "model/weights.h"

namespace pir::model {
namespace {

void DeclareAsStored(Operation& parameter, DataType stored) {
  Context& context = parameter.context();
  const Value value = parameter.result(0);
  const Type declared = value.type();
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"dtype", Attribute::Of(context, declared.dtype())},
                                  {"stop_gradient", parameter.attribute("stop_gradient")}});
  Operation* const cast =
      Builder::After(parameter).Create("pd_op.cast", {Value()}, {declared}, attributes);
  value.ReplaceAllUsesWith(cast->result(0));
  cast->set_operand(0, value);
  TensorDesc desc = declared.desc();
  desc.dtype = stored;
  value.set_type(Type::Shaped(context, desc));
}

}  // namespace

std::optional<Program> WithStoredDtypes(const Model& model) {
  if (model.weights.source.empty()) return std::nullopt;
  const std::vector<DataType> dtypes = StoredDtypes(model.weights);
  absl::flat_hash_map<std::string_view, DataType> differing;
  for (size_t i = 0; i < dtypes.size(); ++i) {
    const Weight& tensor = model.weights.tensors[i];
    if (dtypes[i] != tensor.dtype) differing[tensor.name] = dtypes[i];
  }
  if (differing.empty()) return std::nullopt;
  Program copy = model.program.Clone();
  for (const auto& [name, dtype] : differing) {
    const std::span<Operation* const> named = copy.block()->OpsNamed(name);
    for (Operation* op : std::vector(named.begin(), named.end())) {
      if (op->naming() == Naming::kParameter && IsStored(*op)) DeclareAsStored(*op, dtype);
    }
  }
  return copy;
}

}  // namespace pir::model
