// An op against its spec: operands, results, regions and attributes.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/verify/checks.h"
#include "ir/base/strings.h"

namespace pir::verify {
namespace {

bool IsAnyTensor(Type type) { return type.is_shaped() && !type.is(TypeKind::kTensorArray); }

std::string_view Wanted(ValueKind kind) {
  switch (kind) {
    case ValueKind::kList: return "a vector of tensors";
    case ValueKind::kArray: return "a tensor array";
    case ValueKind::kInts: return "a tensor or a vector of tensors";
    default: return "a tensor";
  }
}

std::string_view KindName(Attribute attribute) {
  constexpr std::string_view kNames[] = {
      "bool",      "i32",        "i64",   "index",       "f32",     "f64",
      "complex64", "complex128", "str",   "tensor name", "type",    "array",
      "int array", "dtype",      "place", "layout",      "pointer", "opaque"};
  static_assert(std::size(kNames) == static_cast<size_t>(AttrKind::kOpaque) + 1);
  return kNames[static_cast<size_t>(attribute.kind())];
}

std::string DescribeKind(Attribute attribute) {
  if (!attribute.is(AttrKind::kArray) || attribute.as_array().empty() || !attribute.as_array()[0]) {
    return std::string(KindName(attribute));
  }
  return fmt::format("an array that starts with {}", KindName(attribute.as_array()[0]));
}

// Reports `rule` unless `values` stand for `count` values.
bool CheckCount(std::string_view rule, const Operation& op, std::span<const ValueSpec> values,
                size_t count, std::string_view noun, Findings& findings) {
  const bool variadic = !values.empty() && values.back().variadic;
  if (variadic ? count + 1 >= values.size() : count == values.size()) return true;
  std::string names;
  for (const ValueSpec& value : values)
    names += fmt::format("{}{}", names.empty() ? " (" : ", ", value.name);
  findings.Add(rule, op,
               fmt::format("it has {}, but must have {}{}{}", Count(count, noun),
                           variadic ? "at least " : "", values.size() - (variadic ? 1 : 0),
                           names.empty() ? "" : names + ")"));
  return false;
}

const ValueSpec& At(std::span<const ValueSpec> values, size_t index) {
  return values[std::min(index, values.size() - 1)];
}

}  // namespace

void SpecChecker::ReportUnknown(const Operation& op) {
  if (!unknown_names_.insert(op.op_name().id()).second) return;
  std::string releases;
  for (const ReleaseInfo& info : AllReleases()) {
    if (specs_.Find(op.name(), info.release) == nullptr) continue;
    releases += fmt::format("{}{}", releases.empty() ? "" : ", ", info.name);
  }
  const std::string_view dialect = op.name().substr(0, op.name().find('.'));
  if (!releases.empty()) {
    findings_.Add("V202", op,
                  fmt::format("release {} has no such op; it is in {}",
                              pir::Describe(release_).name, releases));
  } else if (dialect == "pd_op" || dialect == "builtin" || dialect == "cf") {
    constexpr size_t kMaxSuggestions = 20;  // Each one compares the name with every op's.
    const bool suggest = unknown_names_.size() <= kMaxSuggestions;
    findings_.Add("V201", op,
                  "there is no such op" + (suggest ? DidYouMean(op.name(), specs_.Names()) : ""));
  } else {
    findings_.Add("V401", op, "ops of this name have no spec, so they are not checked");
  }
}

bool SpecChecker::Check(const Operation& op, const OpSpec& spec) {
  const size_t before = findings_.size();
  CheckOperands(op, spec);
  CheckResults(op, spec);
  if (op.num_regions() != spec.regions) {
    findings_.Add("V105", op,
                  fmt::format("it has {}, but must have {}", Count(op.num_regions(), "region"),
                              spec.regions));
  }
  CheckAttributes(op, spec);
  return findings_.size() == before;
}

bool SpecChecker::Holds(Type type, ValueKind kind) {
  if (kind == ValueKind::kAny) return true;
  if (kind == ValueKind::kArray) return type.is(TypeKind::kTensorArray);
  if (!type.is(TypeKind::kVector)) return kind != ValueKind::kList && IsAnyTensor(type);
  if (kind != ValueKind::kList && kind != ValueKind::kInts) return false;
  const auto [entry, is_new] = tensor_vectors_.try_emplace(type.id());
  if (is_new) {
    entry->second =
        std::ranges::all_of(type.elements(), [](Type part) { return !part || part.is_shaped(); });
  }
  return entry->second;
}

bool SpecChecker::Holds(Attribute attribute, AttrType type) {
  if (!attribute.is(AttrKind::kArray)) return HasType(attribute, type);
  const auto [entry, is_new] = typed_arrays_.try_emplace({attribute.id(), type});
  if (is_new) entry->second = HasType(attribute, type);
  return entry->second;
}

void SpecChecker::CheckOperands(const Operation& op, const OpSpec& spec) {
  if (!CheckCount("V203", op, spec.operands, op.num_operands(), "operand", findings_)) return;
  for (size_t i = 0; i < op.num_operands(); ++i) {
    const ValueSpec& wanted = At(spec.operands, i);
    const Type type = op.operand(i).type();
    if (!type) {
      if (wanted.optional || wanted.variadic) continue;
      findings_.Add("V205", op,
                    fmt::format("operand {} ({}) is absent, but is not optional", i, wanted.name));
    } else if (!Holds(type, wanted.kind)) {
      findings_.Add("V206", op,
                    fmt::format("operand {} ({}) must be {}, but is {}", i, wanted.name,
                                Wanted(wanted.kind), Describe(type)));
    }
  }
}

void SpecChecker::CheckResults(const Operation& op, const OpSpec& spec) {
  if (!CheckCount("V204", op, spec.results, op.num_results(), "result", findings_)) return;
  for (size_t i = 0; i < op.num_results(); ++i) {
    const ValueSpec& wanted = At(spec.results, i);
    const Type type = op.result(i).type();
    if (type && !Holds(type, wanted.kind)) {
      findings_.Add("V207", op,
                    fmt::format("result {} ({}) must be {}, but is {}", i, wanted.name,
                                Wanted(wanted.kind), Describe(type)));
    }
  }
  for (const std::string_view name : {"persistable", "stop_gradient"}) {
    const Attribute flags = op.attribute(name);
    if (!flags || spec.FindAttribute(name) != nullptr) continue;
    if (!Holds(flags, AttrType::kBools) || flags.as_array().size() != op.num_results()) {
      findings_.Add("V211", op,
                    fmt::format("{} must be an array of {}, one for each result", name,
                                Count(op.num_results(), "bool")));
    }
  }
}

void SpecChecker::CheckAttributes(const Operation& op, const OpSpec& spec) {
  if (spec.attributes.empty()) return;
  const std::pair key(op.op_name().id(),
                      op.attributes() ? op.attributes().id() : op.op_name().id());
  if (good_attributes_.contains(key)) return;
  const size_t before = findings_.size();
  for (const AttributeSpec& wanted : spec.attributes) {
    const Attribute attribute = op.attribute(wanted.name);
    if (!attribute) {
      if (!wanted.optional)
        findings_.Add("V208", op, fmt::format("attribute {} is missing", wanted.name));
    } else if (!Holds(attribute, wanted.type)) {
      findings_.Add("V209", op,
                    fmt::format("attribute {} must be {}, but is {}", wanted.name,
                                Name(wanted.type), DescribeKind(attribute)));
    } else if (!wanted.choices.empty() && attribute.is(AttrKind::kString)) {
      const std::vector<std::string_view> choices = Split(wanted.choices, "|");
      if (std::ranges::find(choices, attribute.as_string()) != choices.end()) continue;
      findings_.Add("V210", op,
                    fmt::format("attribute {} must be one of {}, but is {}", wanted.name,
                                wanted.choices, Quote(attribute.as_string())));
    }
  }
  // Ops that name a value seldom share their attributes.
  if (findings_.size() == before && op.naming() == Naming::kNone) good_attributes_.insert(key);
}

}  // namespace pir::verify
