#include "transform/simplify/weight_values.h"

#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/builder.h>

#include "ir/core/ports.h"
#include "ir/core/structure.h"
#include "transform/engine/constants.h"

namespace pir::transform::simplify {
namespace {

constexpr std::string_view kSuffix = ".folded";

}  // namespace

bool WeightValues::IsWeight(Value value) const {
  const Operation* const op = value.defining_op();
  if (store_ == nullptr || op == nullptr || op->naming() != Naming::kParameter) return false;
  if (made_.contains(value.id())) return true;
  // Weights of one byte are quantised, and those of bools may hold any byte.
  return IsStored(*op) && op->given_name() && value.type().is(TypeKind::kTensor) &&
         ByteSize(value.type().dtype()) > 1 && store_->Holds(*op->given_name(), value.type());
}

Tensor WeightValues::Read(Value weight) const {
  const auto made = made_.find(weight.id());
  return made != made_.end() ? made->second.tensor
                             : store_->Read(*weight.defining_op()->given_name());
}

std::string WeightValues::StemOf(Value like) const {
  if (!like) return "constant";
  if (const auto made = made_.find(like.id()); made != made_.end()) return made->second.stem;
  const std::string_view name = *like.defining_op()->given_name();
  return std::string(name.substr(0, name.find(kSuffix)));
}

Value WeightValues::Add(Tensor tensor, Value like) {
  Context& context = program_.context();
  Block& top = *program_.block();
  const Attribute yes = ResultFlags(context, 1, true);
  const AttributeSet flags =
      like ? like.defining_op()->attributes().With(context, "parameter_name", {})
           : AttributeSet::Get(context, {{"persistable", yes}, {"stop_gradient", yes}});
  Builder builder =
      like.block() == &top ? Builder::Before(*like.defining_op()) : Builder(top, top.first());
  const Type type = Type::Tensor(context, tensor.dtype(), tensor.shape());
  const Value value = builder.Create(structure::kParameter, {}, {type}, flags)->result(0);
  Made made{std::move(tensor), StemOf(like)};
  made_.emplace(value.id(), std::move(made));
  return value;
}

void WeightValues::Commit() {
  Block& top = *program_.block();
  absl::flat_hash_map<std::string, size_t> counts;
  for (Operation& op : top) {
    if (op.naming() != Naming::kParameter || op.num_results() != 1) continue;
    const auto made = made_.find(op.result(0).id());
    if (made == made_.end()) continue;
    const std::string& stem = made->second.stem;
    std::string name;
    do {
      const size_t count = counts[stem]++;
      name = fmt::format("{}{}{}", stem, kSuffix, count > 0 ? fmt::format("_{}", count) : "");
    } while (!top.OpsNamed(name).empty() || store_->IsTaken(name));
    op.set_given_name(name);
    store_->Add(name, made->second.tensor);
  }
  made_.clear();
}

}  // namespace pir::transform::simplify
