#include "model/check/draft_check.h"

#include <fmt/format.h>
#include <pirkit/model/check.h>

#include "ir/base/strings.h"
#include "model/origin.h"

namespace pir::model {

std::vector<Diagnostic> CheckDraft(const Model& original, const Draft& draft,
                                   const std::filesystem::path& output) {
  Diagnostic verdict{.file = output.string(), .rule = "check"};
  CheckReport report;
  try {
    const LoadOptions& loading = original.origin->options;
    Model converted = LoadModelFromBytes(draft.encoding.bytes,
                                         {.keep_unknown = loading.keep_unknown,
                                          .definitions = loading.definitions,
                                          .find_weights = false},
                                         output.string());
    converted.weights = draft.weights;
    report = Check(original, converted);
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
  return {verdict};
}

}  // namespace pir::model
