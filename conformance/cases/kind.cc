#include "conformance/kinds/kind.h"

#include <algorithm>

#include <fmt/format.h>
#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>

#include "conformance/cases/encoding.h"
#include "conformance/compare/diff.h"
#include "conformance/compare/json_answer.h"
#include "ir/base/strings.h"

namespace pir::conformance {

#define PIRKIT_KIND(Name) Kind Name##Kind();
#include "conformance/kinds.inc"
#undef PIRKIT_KIND

namespace {

bool Lists(const std::vector<std::string_view>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

void DropFinalNewlines(std::string& text) { text.erase(text.find_last_not_of('\n') + 1); }

std::string CompareStructure(const Field& expected, const Field& actual, Release release) {
  const Program left = Parse(expected.bytes, {.file = "expected", .release = release});
  const Program right = Parse(actual.bytes, {.file = "actual", .release = release});
  const std::optional<Difference> difference = Compare(left, right);
  return difference ? Explain(*difference, left, right, "expected", "actual") : "";
}

}  // namespace

std::span<const Kind> AllKinds() {
  static const std::vector<Kind> kinds = {
#define PIRKIT_KIND(Name) Name##Kind(),
#include "conformance/kinds.inc"
#undef PIRKIT_KIND
  };
  return kinds;
}

const Kind* FindKind(std::string_view name) {
  for (const Kind& kind : AllKinds()) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

std::string CheckRequest(const Kind& kind, const Request& request) {
  for (const auto& [name, value] : request.options) {
    if (Lists(kind.options, value.empty() ? name : name + "=")) continue;
    return fmt::format("the kind {} has no option {}{}", kind.name,
                       Quote(value.empty() ? name : name + "="), DidYouMean(name, kind.options));
  }
  for (const Field& input : request.inputs) {
    if (Lists(kind.inputs, input.name) || Lists(kind.inputs, input.name + "?")) continue;
    if (Lists(kind.inputs, input.name.substr(0, input.name.find(':') + 1))) continue;
    return fmt::format("the kind {} has no input {}{}", kind.name, Quote(input.name),
                       DidYouMean(input.name, kind.inputs));
  }
  for (const std::string_view name : kind.inputs) {
    if (name.ends_with('?') || name.ends_with(':') || FindField(request.inputs, name) != nullptr)
      continue;
    return fmt::format("the kind {} needs the input {}", kind.name, Quote(name));
  }
  return {};
}

void Normalize(const Kind& kind, Answer& answer) {
  DropFinalNewlines(answer.message);
  for (Field& output : answer.outputs) {
    if (kind.normalize != nullptr) kind.normalize(output);
    if (output.is_binary) continue;
    DropFinalNewlines(output.bytes);
    if (!output.bytes.empty()) output.bytes += '\n';
  }
}

std::string CompareOutputs(const Comparison& comparison) {
  const Kind* const kind = FindKind(comparison.request.kind);
  std::string difference;
  for (const Field& expected : comparison.expected) {
    const Field* const actual = FindField(comparison.actual, expected.name);
    if (actual == nullptr) {
      difference += fmt::format("the output {} is missing\n", Quote(expected.name));
    } else if (actual->bytes == expected.bytes) {
      continue;
    } else if (kind != nullptr && Lists(kind->programs, expected.name) &&
               IsJsonAnswer(actual->bytes)) {
      difference += CompareJsonAnswer(expected.bytes, actual->bytes, comparison.request.release);
    } else if (comparison.structural && kind != nullptr && Lists(kind->programs, expected.name)) {
      difference += CompareStructure(expected, *actual, comparison.request.release);
    } else {
      difference += fmt::format("the output {} differs {}", Quote(expected.name),
                                Diff(Readable(expected), Readable(*actual)));
    }
  }
  return difference;
}

}  // namespace pir::conformance
