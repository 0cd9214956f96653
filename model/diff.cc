#include <algorithm>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/diff.h>

#include "ir/base/strings.h"
#include "model/differences.h"
#include "model/origin.h"

namespace pir {
namespace {

bool IsPlainText(const Model& loaded) {
  return loaded.origin != nullptr && loaded.origin->is_plain_text;
}

// A model's program in the form in which it is compared.
class Comparand {
 public:
  // Plain text has lost widths and digits, so beside it only what its syntax shows can be compared.
  Comparand(const Model& loaded, const std::string& name, std::optional<Release> printed_by)
      : model_(loaded), name_(name.empty() ? loaded.file.string() : name) {
    if (!printed_by) {
      changed_ = model::WithCalibration(loaded);
    } else if (!IsPlainText(loaded) || loaded.program.release() != *printed_by ||
               loaded.origin->options.target) {
      name_ += " (as printed)";
      changed_ = Parse(Print(loaded.program, {.release = printed_by}),
                       {.file = name_, .specs = &model::SpecsOf(loaded), .release = printed_by});
    }
  }

  const std::string& name() const { return name_; }
  const Program& program() const { return changed_ ? *changed_ : model_.program; }
  ProgramDifference::Side At(const Operation* op) const {
    if (op == nullptr) return {name_};
    return {name_, std::string(Trim(Listing(program()).Line(*op))), op->location()};
  }

 private:
  const Model& model_;
  std::string name_;
  std::optional<Program> changed_;
};

}  // namespace

ModelDifference Diff(const Model& first, const Model& second, const DiffOptions& options) {
  std::optional<Release> oldest;
  for (const Model* const each : {&first, &second}) {
    const Release release = each->program.release();
    if (IsPlainText(*each)) oldest = std::min(oldest.value_or(release), release);
  }
  ModelDifference difference{.is_exact = !oldest};
  if (options.weights) difference.weights = model::CompareWeights(first, second);
  const Comparand left(first, options.first_name, oldest);
  const Comparand right(second, options.second_name, oldest);
  if (const std::optional<Difference> found = Compare(left.program(), right.program())) {
    difference.program = {
        found->message, left.At(found->left), right.At(found->right),
        Explain(*found, left.program(), right.program(), left.name(), right.name())};
  }
  return difference;
}

}  // namespace pir
