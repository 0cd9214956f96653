// Walks the program, checks definition and scope, and hands each op to the other checks.
// docs/rules.md lists the rules, and what is not checked.
#include <pirkit/analysis/verifier.h>

#include <algorithm>

#include <fmt/format.h>

#include "analysis/verify/checks.h"
#include "ir/core/structure.h"

namespace pir {
namespace verify {
namespace {

class Verifier {
 public:
  Verifier(const Program& program, const SpecTable& specs, Findings& findings)
      : release_(program.release()),
        findings_(findings),
        inference_(program, specs),
        spec_checker_(specs, program.release(), findings),
        visible_(program.context().value_count()) {}

  // Keeps its own stack, since a builder can nest regions to any depth.
  void Run(const Block& top) {
    Enter(top);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      const Operation* op = frame.op;
      if (op == nullptr) {
        Leave(*frame.block);
        continue;
      }
      if (frame.region == 0) Check(*op);
      if (frame.region < op->num_regions()) {
        Enter(op->region(frame.region++).block());
      } else {
        SetVisible(*op, true);
        frame = {frame.block, op->next()};
      }
    }
  }

 private:
  struct Frame {
    const Block* block;
    const Operation* op;
    size_t region = 0;  // The next one of `op` to enter.
  };

  void SetVisible(const Operation& op, bool visible) {
    for (size_t i = 0; i < op.num_results(); ++i) visible_[op.result(i).id()] = visible;
  }

  void SetVisible(const Block& block, bool visible) {
    for (const Value arg : block.args()) visible_[arg.id()] = visible;
    for (const Value arg : block.kwargs()) visible_[arg.id()] = visible;
  }

  void Enter(const Block& block) {
    frames_.push_back({&block, block.first()});
    open_.insert(&block);
    SetVisible(block, true);
  }

  void Leave(const Block& block) {
    frames_.pop_back();
    if (frames_.empty()) return;
    open_.erase(&block);
    SetVisible(block, false);
    for (const Operation& op : block) SetVisible(op, false);
  }

  void CheckUses(const Operation& op) {
    for (size_t i = 0; i < op.num_operands(); ++i) {
      const Value value = op.operand(i);
      if (!value || visible_[value.id()]) continue;
      if (!value.erased() && open_.contains(value.block())) {
        findings_.Add("V101", op, fmt::format("operand {} is used before it is defined", i));
      } else {
        findings_.Add("V102", op,
                      fmt::format("operand {} is not defined in this block or one around it", i));
      }
    }
  }

  void Check(const Operation& op) {
    CheckUses(op);
    if (inference_.specs().Has(op, Effect::kTerminator) &&
        (op.next() != nullptr || frames_.size() == 1)) {
      findings_.Add("V104", op, "it may only be the last op of a region");
    }
    for (size_t i = 0; i < op.num_results(); ++i) CheckDeclaredType(op, op.result(i), findings_);
    const OpSpec* spec = inference_.specs().Of(op);
    if (spec == nullptr) return spec_checker_.ReportUnknown(op);
    // Each stage relies on the one before, so that one fault gives one finding.
    if (!spec_checker_.Check(op, *spec)) return;
    const size_t before = findings_.size();
    CheckStructure(op, release_, findings_);
    if (findings_.size() == before) CheckTypes(op, *spec, inference_, findings_);
  }

  Release release_;
  Findings& findings_;
  semantics::Inference inference_;
  SpecChecker spec_checker_;
  std::vector<bool> visible_;
  std::vector<Frame> frames_;
  absl::flat_hash_set<const Block*> open_;
};

}  // namespace
}  // namespace verify

std::vector<Diagnostic> Verify(const Program& program, const VerifyOptions& options) {
  verify::Findings findings(options.strict);
  const SpecTable& specs = options.specs != nullptr ? *options.specs : SpecTable::Builtin();
  verify::Verifier(program, specs, findings).Run(*program.block());
  return std::move(findings).Take();
}

bool HasErrors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& d) { return d.severity == Severity::kError; });
}

}  // namespace pir
