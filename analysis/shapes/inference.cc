#include "analysis/shapes/inference.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/base/strings.h"

namespace pir::shapes {
namespace {

// The element type that one word after `as` stands for. `usual` is the family's own answer.
DataType ResolveDtype(const Site& site, const OpSpec& spec, std::string_view word, DataType usual) {
  using enum DataType;
  if (word == "_") return usual;
  if (word == "real")
    return usual == kComplex64 ? kFloat32 : usual == kComplex128 ? kFloat64 : usual;
  if (word == "complex") {
    return usual == kFloat32 ? kComplex64 : usual == kFloat64 ? kComplex128 : kUndefined;
  }
  // What such an op makes of integers differs between releases.
  if (word == "float") return IsFloat(usual) || IsComplex(usual) ? usual : kUndefined;
  if (const std::optional<size_t> operand = spec.FindOperand(word)) return site.Dtype(*operand);
  if (const Attribute attribute = site.op().attribute(word); attribute.is(AttrKind::kDataType)) {
    return attribute.as_dtype() == kUndefined ? usual : attribute.as_dtype();
  }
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
void Settle(Result& result) {
  if (!result.elements || result.list) return;
  if (!result.shape || !(Product(*result.shape) == std::ssize(*result.elements))) {
    result.elements.reset();
    return;
  }
  for (double& element : *result.elements) element = Round(element, result.dtype);
}

}  // namespace

std::vector<const Family*> AllFamilies() {
  std::vector<const Family*> all;
  for (const std::span<const Family> families :
       {CreationFamilies(), ElementwiseFamilies(), IndexingFamilies(), LayerFamilies(),
        ListFamilies(), ReshapingFamilies(), VisionFamilies()}) {
    for (const Family& family : families) all.push_back(&family);
  }
  return all;
}

ShapeRule ShapeRule::Parse(std::string_view text) {
  const std::vector<std::string_view> words = Split(text, " ");
  ShapeRule rule;
  if (words.empty()) return rule;
  for (const Family* family : AllFamilies()) {
    if (family->name == words.front()) rule.family = family;
  }
  const auto as = std::find(words.begin() + 1, words.end(), "as");
  rule.arguments.assign(words.begin() + 1, as);
  if (as != words.end()) rule.dtypes.assign(as + 1, words.end());
  return rule;
}

Inference::Inference(const Program& program, const SpecTable& specs)
    : specs_(specs),
      release_(program.release()),
      facts_(program),
      definitions_(program.context().interned_count()),
      written_(program.context().value_count()) {
  FindWrittenValues(*program.block());
}

const Inference::Definition& Inference::DefinitionOf(const Operation& op) {
  std::unique_ptr<Definition>& definition = definitions_[op.op_name().id()];
  if (!definition) {
    definition = std::make_unique<Definition>();
    definition->spec = specs_.Find(op.name(), release_);
    if (definition->spec != nullptr) definition->rule = ShapeRule::Parse(definition->spec->shape);
  }
  return *definition;
}

// A `full` that a loop increments in place is no constant. Any tensor may be written that is given
// to an in-place op or an unknown one, or that goes into or out of a region.
void Inference::FindWrittenValues(const Block& top) {
  std::vector<const Block*> blocks = {&top};
  while (!blocks.empty()) {
    const Block& block = *blocks.back();
    blocks.pop_back();
    for (const Operation& op : block) {
      for (size_t i = 0; i < op.num_regions(); ++i) blocks.push_back(&op.region(i).block());
      const OpSpec* spec = SpecOf(op);
      const bool writes = spec == nullptr || op.name().ends_with('_') || op.num_regions() > 0 ||
                          op.name().starts_with("cf.");
      for (size_t i = 0; writes && i < op.num_operands(); ++i) {
        const bool is_setting = spec != nullptr && i < spec->operands.size() &&
                                spec->operands[i].is_mutable_attribute();
        if (!is_setting) MarkWritten(op.operand(i));
      }
    }
  }
}

void Inference::MarkWritten(Value value) {
  absl::InlinedVector<Value, 4> pending = {value};
  while (!pending.empty()) {
    value = pending.back();
    pending.pop_back();
    if (!value || written_[value.id()]) continue;
    written_[value.id()] = true;
    const Operation* op = value.defining_op();
    const Family* family = op != nullptr ? DefinitionOf(*op).rule.family : nullptr;
    if (family == nullptr || !family->aliases) continue;
    // All results at once, so that no op is looked at twice.
    for (size_t i = 0; i < op->num_results(); ++i) written_[op->result(i).id()] = true;
    for (size_t i = 0; i < op->num_operands(); ++i) pending.push_back(op->operand(i));
  }
}

std::optional<Contradiction> Inference::Infer(const Operation& op) {
  const auto& [spec, rule] = DefinitionOf(op);
  results_.clear();
  results_.resize(op.num_results());
  if (rule.family == nullptr || results_.empty()) return std::nullopt;

  Site site(op, *spec, rule.arguments, facts_, results_);
  const Type first = site.TypeOf(0);
  if (first) {
    results_[0].dtype = (first.elements().empty() ? first : first.elements()[0]).dtype();
  }
  std::optional<Contradiction> contradiction;
  try {
    rule.family->infer(site);
  } catch (const Undecided&) {  // NOLINT(bugprone-empty-catch): what was found so far stands.
  } catch (Contradiction& found) {
    contradiction = std::move(found);
    std::ranges::fill(results_, Result{});
  }
  for (size_t i = 0; i < results_.size(); ++i) {
    Result& result = results_[i];
    if (i < rule.dtypes.size() && !contradiction) {
      result.dtype = ResolveDtype(site, *spec, rule.dtypes[i], result.dtype);
    }
    if (written_[op.result(i).id()]) result.elements.reset();
    Settle(result);
    facts_.set_elements(op.result(i), result.elements);
  }
  return contradiction;
}

}  // namespace pir::shapes
