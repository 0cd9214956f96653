#include "model/check/draft_check.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/model/check.h>

#include "ir/base/strings.h"
#include "model/origin.h"
#include "model/run/session.h"

namespace pir::model {
namespace {

// The original takes only its own sizes, so with freed ones the result can just be shown to run.
// Returns the shapes that it ran with, if any.
std::string RunWithOtherSizes(const Model& original, const Model& converted) {
  const std::vector<InputShape> before = PortsOf(original.program).inputs;
  RunOptions options{.input_shapes = FreedAxes(before, PortsOf(converted.program).inputs)};
  if (options.input_shapes.empty()) return {};
  options.random_weights = converted.weights.source.empty();
  std::string text;
  for (InputShape& shape : options.input_shapes) {
    const InputShape& old = *std::ranges::find(before, shape.name, &InputShape::name);
    for (size_t i = 0; i < shape.dims.size(); ++i) {
      if (shape.dims[i] == kAnySize) shape.dims[i] = 2 * old.dims[i];
    }
    text += fmt::format(" {}={}", Quote(shape.name), fmt::join(shape.dims, ","));
  }
  Session(converted, options).Compute({});
  return text;
}

}  // namespace

std::vector<Diagnostic> CheckDraft(const Model& original, const Draft& draft,
                                   const std::filesystem::path& output) {
  Diagnostic verdict{.file = output.string(), .rule = "check"};
  CheckReport report;
  std::string other_sizes;
  try {
    const LoadOptions& loading = original.origin->options;
    Model converted = LoadModelFromBytes(draft.encoding.bytes,
                                         {.keep_unknown = loading.keep_unknown,
                                          .definitions = loading.definitions,
                                          .find_weights = false},
                                         output.string());
    converted.weights = draft.weights;
    report = Check(original, converted);
    other_sizes = RunWithOtherSizes(original, converted);
  } catch (const Error& error) {
    std::vector<Diagnostic> faults = error.diagnostics();
    verdict.message = "the conversion cannot be checked, so nothing is written";
    faults.push_back(verdict);
    throw Error(std::move(faults));
  }
  const std::string text = report.ToString();
  const std::vector<std::string_view> lines = Split(text, "\n");
  verdict.notes.assign(lines.begin() + 1, lines.end());
  if (report.agreement == Agreement::kDifferent) {
    verdict.message = fmt::format("{}, so nothing is written", lines[0]);
    throw Error(std::vector{verdict});
  }
  verdict.severity = Severity::kNote;
  verdict.message = fmt::format("on seeded feeds, {}", lines[0]);
  if (report.agreement == Agreement::kSame) verdict.notes = report.notes;
  if (!other_sizes.empty()) verdict.notes.push_back("it also runs with" + other_sizes);
  return {verdict};
}

}  // namespace pir::model
