#include "conformance/profiles/evidence.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <pirkit/ir/text.h>
#include <pirkit/transform/retarget.h>

#include "conformance/profiles/derive.h"
#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "ir/base/dtypes.h"
#include "transform/releases/meaning.h"
#include "translate/backward/export.h"

namespace pir::conformance {
namespace {

bool HoldsEdgeNumber(const Field& field) {
  if (field.name == "program") return false;
  const Tensor tensor = DecodeTensor(field.bytes);
  const double limit = IsInteger(tensor.dtype()) ? std::numeric_limits<int32_t>::max()
                                                 : std::numeric_limits<double>::max();
  return std::ranges::any_of(ComplexElements(tensor), [&](std::complex<double> number) {
    return !(std::abs(number.real()) <= limit);
  });
}

// A case may pass though such a result has the shape [1], or is never made.
bool GivesUnseenScalar(const Operation& op) {
  if (op.num_results() == 0 || op.naming() != Naming::kNone || op.num_regions() > 0) return false;
  const Value result = op.result(0);
  return result.type().is(TypeKind::kTensor) && result.type().dims().empty() &&
         std::none_of(result.uses().begin(), result.uses().end(),
                      [](const Use& use) { return use.owner()->naming() == Naming::kFetch; });
}

// The ops of the file that the runtime got. Throws if it got none.
Program AsSent(const Case& test, Release release) {
  Program program = Parse(test.request.Input("program"), {.release = test.request.release});
  const bool is_json = transform::HasJson(release);
  EncodeFaithfully(program, release, is_json ? "json" : "pdmodel");
  if (transform::Log log; !is_json) return backward::Lowered(program, {}, log);
  Retarget(program, release);
  return program;
}

}  // namespace

bool HasSequences(const Case& test) {
  return std::ranges::any_of(test.request.inputs,
                             [](const Field& input) { return input.name.ends_with("@lod"); });
}

bool HasEdgeNumbers(const Case& test) {
  return std::ranges::any_of(test.request.inputs, HoldsEdgeNumber) ||
         std::ranges::any_of(test.expected.at(test.request.release).outputs, HoldsEdgeNumber);
}

std::optional<Evidence> EvidenceOf(const Case& test, const CaseResult& result, Release release) {
  if (!test.HasValues() || HasSequences(test)) return std::nullopt;
  if (test.pinned && !test.expected.contains(release)) return std::nullopt;
  Evidence evidence{test.name, result.outcome == Outcome::kPassed};
  if (!evidence.passed && (result.known.starts_with(kCausedByValues) || HasEdgeNumbers(test)))
    return std::nullopt;
  try {
    const Program program = AsSent(test, release);
    const ProgramSpecs specs(program, SpecTable::Builtin());
    const std::vector<std::string> subjects = SubjectsOf(test);
    program.block()->Walk([&](const Operation& op) {
      const transform::OpUse use(op, specs);
      if (!use.IsVisible()) return;
      std::vector<transform::Fact> facts = use.Facts();
      if (evidence.passed && GivesUnseenScalar(op))
        std::erase_if(facts,
                      [](const transform::Fact& fact) { return fact.text.ends_with("rank=0"); });
      evidence.uses.push_back({std::string(use.name()), std::move(facts),
                               std::ranges::count(subjects, op.name()) != 0});
    });
  } catch (const Error&) {
    return std::nullopt;
  }
  return evidence;
}

}  // namespace pir::conformance
