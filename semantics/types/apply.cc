#include "semantics/types/apply.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "semantics/family.h"

namespace pir::semantics {
namespace {

// The element type that one word after `as` stands for. `usual` is the rule's own answer.
DataType ResolveDtype(const Query& op, std::string_view word, DataType usual) {
  using enum DataType;
  if (word == "_") return usual;
  if (word == "real")
    return usual == kComplex64 ? kFloat32 : usual == kComplex128 ? kFloat64 : usual;
  if (word == "complex") {
    return usual == kFloat32 ? kComplex64 : usual == kFloat64 ? kComplex128 : kUndefined;
  }
  // What such an op makes of integers differs between releases.
  if (word == "float") return IsFloat(usual) || IsComplex(usual) ? usual : kUndefined;
  if (const std::optional<size_t> operand = op.spec().FindOperand(word)) return op.Dtype(*operand);
  if (const Attribute attribute = op.attribute(word); attribute.is(AttrKind::kDataType)) {
    return attribute.as_dtype() == kUndefined ? usual : attribute.as_dtype();
  }
  if (const Attribute code = op.attribute(word); code.is_integer())
    return DataTypeOfCode(code.as_int()).value_or(kUndefined);
  return FindDataType(word).value_or(kUndefined);
}

// `element` as a tensor of `dtype` would hold it.
double Round(double element, DataType dtype) {
  const double size = std::abs(element);
  switch (dtype) {
    case DataType::kInt32: return size < 0x1p31 ? std::trunc(element) : kUnknownElement;
    case DataType::kInt64: return size <= 0x1p63 ? std::trunc(element) : kUnknownElement;
    case DataType::kFloat32: return size < 0x1p127 ? static_cast<float>(element) : kUnknownElement;
    case DataType::kFloat64: return element;
    default: return kUnknownElement;
  }
}

// Drops elements that do not fill the result, and rounds the others.
void Settle(ResultType& result) {
  if (!result.elements || result.list) return;
  if (!result.shape || !(Product(*result.shape) == std::ssize(*result.elements))) {
    result.elements.reset();
    return;
  }
  for (double& element : *result.elements) element = Round(element, result.dtype);
}

}  // namespace

std::optional<Contradiction> ApplyTypeRule(const Description& op,
                                           std::vector<ResultType>& results) {
  const OpSpec& spec = op.view.spec();
  results.clear();
  results.resize(op.declared ? op.declared->size() : spec.results.size());
  const TypeFunction* const rule = FindTypeFunction(spec.type_rule.name);
  if (rule == nullptr || results.empty()) return std::nullopt;

  Query query(op, results);
  if (const Type first = query.TypeOf(0))
    results[0].dtype =
        (first.elements().empty() || !first.elements()[0] ? first : first.elements()[0]).dtype();
  try {
    rule->infer(query);
  } catch (const Undecided&) {  // NOLINT(bugprone-empty-catch): what was found so far stands.
  } catch (Contradiction& found) {
    std::ranges::fill(results, ResultType{});
    return std::move(found);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (i < spec.type_rule.dtypes.size())
      results[i].dtype = ResolveDtype(query, spec.type_rule.dtypes[i], results[i].dtype);
    Settle(results[i]);
  }
  return std::nullopt;
}

Type ToType(Context& context, const ResultType& result) {
  if (result.exact) return result.exact;
  if (result.list) {
    std::vector<Type> parts;
    for (const TensorType& part : *result.list) parts.push_back(ToType(context, {part}));
    return Type::Vector(context, parts);
  }
  if (!result.shape || result.dtype == DataType::kUndefined) return {};
  absl::InlinedVector<int64_t, 6> dims;
  for (const Size size : *result.shape) dims.push_back(size.known() ? size.value() : kDynamic);
  return Type::Tensor(context, result.dtype, dims);
}

}  // namespace pir::semantics
