#include "conformance/runner/mutations.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "conformance/runner/grade.h"
#include "conformance/values/tensor_text.h"
#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "semantics/family.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kInert =
#include "conformance/inert_attributes.inc"
    ;

bool IsInert(const Mutation& mutation) {
  const std::string name = fmt::format("{}.{}", mutation.op, mutation.attribute);
  return std::ranges::any_of(Split(kInert, "\n"), [&](std::string_view line) {
    return !line.starts_with('#') && std::ranges::count(Split(line, " "), name) > 0;
  });
}

std::string_view ZeroOf(AttrType type) {
  if (IsArray(type) || type == AttrType::kIntArray) return "[]";
  switch (type) {
    case AttrType::kBool: return "false";
    case AttrType::kStr: return "\"\"";
    case AttrType::kDataType: return "float32";
    case AttrType::kLayout: return "NCHW";
    default: return "0";
  }
}

std::vector<Mutation> MutationsOf(const std::set<std::string>& ops) {
  std::set<std::pair<std::string_view, std::string_view>> found;
  for (const std::string& name : ops) {
    // Older forms have the same settings under other names, or as operands.
    const std::vector<const OpSpec*> forms = FormsOf(SpecTable::Builtin(), name);
    if (forms.empty() || semantics::FindKernel(*forms.back()) == nullptr || IsPort(name)) continue;
    for (const AttributeSpec& field : forms.back()->attributes) {
      if (!field.is_hint && field.type != AttrType::kPlace)
        found.emplace(forms.back()->short_name(), field.name);
    }
  }
  std::vector<Mutation> mutations;
  for (const auto& [op, attribute] : found)
    mutations.push_back({std::string(op), std::string(attribute)});
  return mutations;
}

// The case as the mutated interpreter sees it, or nothing if that is the same.
std::optional<Case> Mutated(const Case& test, const Mutation& mutation) {
  Program program = Parse(test.request.Input("program"), {.release = test.request.release});
  bool is_changed = false;
  program.block()->Walk([&](Operation& op) {
    const OpSpec* const spec = SpecTable::Builtin().Find(op.name(), program.release());
    if (spec == nullptr || spec->short_name() != mutation.op) return;
    const AttributeSpec* const field = spec->FindAttribute(mutation.attribute);
    if (field == nullptr || !op.attribute(field->name)) return;
    const bool is_dropped = !field->fallback && (field->optional || field->type == AttrType::kAny);
    const Attribute value = is_dropped
                                ? Attribute()
                                : ParseLiteral(op.context(), field->type,
                                               field->fallback.value_or(ZeroOf(field->type)));
    is_changed |= value != op.attribute(field->name);
    op.set_attribute(field->name, value);
  });
  if (!is_changed) return std::nullopt;
  Case mutated = test;
  for (Field& input : mutated.request.inputs) {
    if (input.name == "program") input.bytes = Print(program, {.exact = true});
  }
  return mutated;
}

std::string Share(size_t part, size_t whole) {
  return fmt::format(
      "{} of {} ({:.1f}%)", part, whole,
      100.0 * static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1)));
}

}  // namespace

std::vector<Mutation> TryMutations(std::span<const Case> cases, const Launch& pirkit,
                                   bool all_ops) {
  std::set<std::string> ops;
  for (const std::string_view name : SpecTable::Builtin().Names()) {
    if (all_ops) ops.emplace(name);
  }
  std::map<std::string_view, std::vector<const Case*>> holders;
  for (const Case& test : cases) {
    if (test.request.kind != "run" || FindField(test.request.inputs, "program") == nullptr)
      continue;
    for (const std::string& op : SubjectsOf(test)) ops.insert(op);
    for (const std::string& op : PirOpsOf(test)) {
      if (const OpSpec* const spec = SpecTable::Builtin().Find(op, test.request.release))
        holders[spec->short_name()].push_back(&test);
    }
  }
  std::vector<Mutation> mutations = MutationsOf(ops);
  RunJobs(pirkit, mutations.size(), [&](Implementation& implementation, size_t index) {
    Mutation& mutation = mutations[index];
    const auto found = holders.find(mutation.op);
    if (found == holders.end()) return;
    mutation.is_noticed = std::ranges::any_of(found->second, [&](const Case* test) {
      const std::optional<Case> mutated = Mutated(*test, mutation);
      if (!mutated || Grade(*test, implementation, false).failed()) return false;
      const CaseResult result = Grade(*mutated, implementation, false);
      // Another wording of an expected error does not count.
      return test->IsInvalid() ? result.outcome == Outcome::kWronglyAccepted : result.failed();
    });
  });
  return mutations;
}

bool NoticesScaling(const Case& test, double factor) {
  if (!test.HasValues()) return false;
  const Fields& expected = test.expected.at(test.request.release).outputs;
  Fields scaled = expected;
  for (Field& output : scaled) {
    const Tensor tensor = DecodeTensor(output.bytes);
    if (!IsFloat(tensor.dtype()) && !IsComplex(tensor.dtype())) continue;
    const semantics::Memory memory;
    const auto elements = memory.Copy<std::complex<double>>(tensor);
    for (std::complex<double>& element : elements) element *= factor;
    output.bytes = model::EncodeNpy(memory.Cast(elements.tensor(), tensor.dtype()));
  }
  return !test.kind->compare({test.request, expected, scaled}).empty();
}

std::string MutationReport(std::span<const Case> cases, std::span<const Mutation> mutations) {
  constexpr double kTwoPercentOff = 1.02;
  std::string text;
  std::map<std::string_view, std::string> unnoticed;
  size_t noticed = 0;
  size_t inert = 0;
  for (const Mutation& mutation : mutations) {
    if (mutation.is_noticed) {
      ++noticed;
      if (IsInert(mutation))
        text +=
            fmt::format("noticed, but listed as inert: {}.{}\n", mutation.op, mutation.attribute);
    } else if (IsInert(mutation)) {
      ++inert;
    } else {
      unnoticed[mutation.op] += ' ' + mutation.attribute;
    }
  }
  for (const auto& [op, attributes] : unnoticed)
    text += fmt::format("unnoticed in {}:{}\n", op, attributes);
  const auto is_run = [](const Case& test) { return test.request.kind == "run"; };
  const auto notices = [](const Case& test) { return NoticesScaling(test, kTwoPercentOff); };
  text +=
      fmt::format("Ignored attributes that a case notices: {}\n", Share(noticed, mutations.size()));
  text += fmt::format("Of those that can matter: {}\n", Share(noticed, mutations.size() - inert));
  return text + fmt::format("Value cases that fail when floats are 2% off: {}\n",
                            Share(std::ranges::count_if(cases, notices),
                                  std::ranges::count_if(cases, is_run)));
}

}  // namespace pir::conformance
