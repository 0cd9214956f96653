#include "semantics/run/dispatch.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "semantics/types/apply.h"

namespace pir::semantics {
namespace {

template <typename T>
void AppendStored(const Tensor& x, Elements& all) {
  for (size_t at = 0; at < x.bytes().size(); at += sizeof(T)) {
    T element;
    std::memcpy(&element, x.bytes().data() + at, sizeof(T));
    all.push_back(static_cast<double>(element));
  }
}

// The elements that a type rule may ask for, unless there are more than `most`. This runs for each
// operand of each op, so the usual dtypes are read without making a tensor.
std::optional<Elements> SmallElements(const Datum& datum, size_t most, const Memory& memory) {
  const std::span<const Tensor> parts =
      datum.items ? std::span<const Tensor>(*datum.items) : std::span(&datum.tensor, 1);
  Elements all;
  for (const Tensor& part : parts) {
    if (!part || all.size() + part.size() > most ||
        (IsFloat(part.dtype()) && part.dtype() < DataType::kFloat16))
      return std::nullopt;
    switch (part.dtype()) {
      case DataType::kInt32: AppendStored<int32_t>(part, all); break;
      case DataType::kInt64: AppendStored<int64_t>(part, all); break;
      case DataType::kFloat32: AppendStored<float>(part, all); break;
      default: AppendStored<double>(memory.Cast(part, DataType::kFloat64), all);
    }
  }
  return all;
}

// A kernel and its type rule are written apart, so each checks the other.
void RequireAgreement(size_t index, const Tensor& tensor, const ResultType& inferred) {
  const bool dtype_differs =
      inferred.dtype != DataType::kUndefined && inferred.dtype != tensor.dtype();
  if (dtype_differs || (inferred.shape && Conflict(*inferred.shape, SizesOf(tensor.shape())))) {
    throw Error(fmt::format("result {} would be {} {}, but its type rule gives {} {}", index,
                            Name(tensor.dtype()), Str(tensor.shape()), Name(inferred.dtype),
                            inferred.shape ? Str(*inferred.shape) : "of any shape"));
  }
}

// Most ops work row by row, so a result with as many rows as an operand has its sequences too.
void InheritLod(Tensor& result, std::span<Datum* const> operands) {
  for (const Datum* const operand : operands) {
    if (operand == nullptr || !result.lod().empty() || result.shape().empty()) continue;
    const Tensor& x =
        operand->items && !operand->items->empty() ? operand->items->front() : operand->tensor;
    if (!x.lod().empty() && !x.shape().empty() && x.shape()[0] == result.shape()[0])
      result.set_lod(x.lod());
  }
}

}  // namespace

Dispatcher::Prepared Dispatcher::Prepare(const Operation& op, const OpSpec& spec, Release meaning) {
  Context& context = scratch_.context();
  return {FindKernel(spec),
          {spec, WithDefaults(context, spec, op.attributes().CopyTo(context)), meaning}};
}

Type Dispatcher::TypeOf(const Datum& datum, ValueKind kind) {
  Context& context = scratch_.context();
  const auto of = [&](const Tensor& tensor) {
    return tensor ? Type::Shaped(
                        context,
                        {.dtype = tensor.dtype(), .dims = tensor.shape(), .lod = tensor.lod()})
                  : Type();
  };
  if (!datum.items) return of(datum.tensor);
  if (kind == ValueKind::kArray || kind == ValueKind::kAny)
    return Type::Shaped(context, {.kind = TypeKind::kTensorArray, .dtype = DataType::kUndefined});
  absl::InlinedVector<Type, 6> parts;
  for (const Tensor& item : *datum.items) parts.push_back(of(item));
  return Type::Vector(context, parts);
}

void Dispatcher::InferTypes(const OpView& view, std::span<const Type> declared,
                            std::span<Datum* const> operands, const Memory& memory) {
  const std::span<const ValueSpec> fields = view.spec().operands;
  absl::InlinedVector<KnownOperand, 6> known(operands.size());
  absl::InlinedVector<std::optional<Elements>, 6> elements(operands.size());
  for (size_t i = 0; i < operands.size() && !fields.empty(); ++i) {
    if (operands[i] == nullptr) continue;
    const ValueKind kind = fields[std::min(i, fields.size() - 1)].kind;
    known[i].type = TypeOf(*operands[i], kind);
    constexpr size_t kLongestSetting = 1 << 16;
    if (kind != ValueKind::kArray)
      elements[i] = SmallElements(*operands[i],
                                  kind == ValueKind::kInts ? kLongestSetting : kMaxLength, memory);
    if (const auto& small = elements[i]) known[i].elements = *small;
  }
  if (const auto fault = ApplyTypeRule({view, known, declared}, inferred_))
    throw Error(fault->message);
}

std::vector<Datum> Dispatcher::Run(const Operation& op, const Prepared& prepared,
                                   std::span<Datum* const> operands, Machine& machine) {
  const std::vector<Type> declared = op.result_types();
  InferTypes(prepared.view, declared, operands, machine.memory);
  absl::InlinedVector<Call::Result, 2> results;
  for (size_t i = 0; i < declared.size(); ++i)
    results.push_back({&inferred_[i], declared[i], i == 0 || !op.result(i).use_empty()});
  Call call(prepared.view, machine, operands, results);
  // A kernel may share code with its type rule.
  try {
    prepared.kernel->compute(call);
  } catch (const Contradiction& fault) {
    throw Error(fault.message);
  } catch (const Undecided&) {
    throw Error("one of its settings is missing, or is not a number");
  }
  std::vector<Datum> data;
  for (Call::Result& result : results) {
    if (Tensor& tensor = result.datum.tensor) {
      RequireAgreement(data.size(), tensor, *result.inferred);
      const OpSpec& spec = prepared.view.spec();
      const bool reads_array = !spec.operands.empty() && spec.operands[0].kind == ValueKind::kArray;
      if (!spec.Has(Trait::kSequences) && !reads_array) InheritLod(tensor, operands);
    }
    data.push_back(std::move(result.datum));
  }
  return data;
}

}  // namespace pir::semantics
