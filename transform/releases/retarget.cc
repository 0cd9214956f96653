#include <algorithm>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <pirkit/transform/retarget.h>

#include "ir/spec/op_spec.h"
#include "transform/releases/conform.h"
#include "transform/releases/meaning.h"
#include "transform/releases/rewrites.h"
#include "transform/releases/tally.h"

namespace pir {
namespace transform {
namespace {

class Mover {
 public:
  Mover(Program& program, Release target, const RetargetOptions& options)
      : program_(program),
        source_(program.release()),
        target_(target),
        specs_(options.specs != nullptr ? *options.specs : SpecTable::Builtin()),
        keep_unknown_(options.keep_unknown) {}

  void RewriteLackingOps() {
    program_.block()->Walk([&](Operation& op) { RewriteIfLacking(op, 0); });
  }

  std::vector<Diagnostic> ConformOps() && {
    std::vector<Operation*> ops;
    program_.block()->Walk([&](Operation& op) {
      const Forms forms = FormsOf(op);
      const bool is_same = forms.from == forms.to && forms.to != nullptr;
      if (!is_same && !finished_.contains(&op)) ops.push_back(&op);
    });
    // A gradient lets go of an XShape before the forward op drops it, and takes one after.
    if (target_ > source_) std::ranges::stable_partition(ops, IsGradient);
    for (Operation* op : ops) Move(*op);
    if (!faults_.empty()) throw Error(std::move(faults_).Finish());
    program_.set_release(target_);
    return std::move(notes_).Finish();
  }

 private:
  struct Forms {
    const OpSpec* from;
    const OpSpec* to;
    const Rewrite* rewrite;
  };

  static bool IsGradient(const Operation* op) {
    return op->name().find("_grad") != std::string_view::npos;
  }

  const Rewrite* ChooseRewrite(const OpSpec& from, const OpSpec* to) const {
    if (const Rewrite* rewrite = FindRewrite(from, to)) return rewrite;
    const bool has_plain_form =
        to == nullptr && from.name.ends_with('_') &&
        specs_.Find(from.name.substr(0, from.name.size() - 1), target_) != nullptr;
    return has_plain_form ? &OutOfPlaceRewrite() : nullptr;
  }

  Forms FormsOf(const Operation& op) {
    const auto [entry, is_new] = forms_.try_emplace(op.op_name().id());
    if (is_new) {
      const OpSpec* const from = specs_.Find(op.name(), source_);
      const OpSpec* const to = specs_.Find(op.name(), target_);
      entry->second = {from, to, from != nullptr ? ChooseRewrite(*from, to) : nullptr};
    }
    return entry->second;
  }

  void Refuse(const Operation& op, std::string_view rule, std::string_view cause) {
    faults_.Add(
        rule,
        fmt::format("{} cannot move to Paddle {}: {}", op.name(), Describe(target_).name, cause),
        op.location());
  }

  void RewriteIfLacking(Operation& op, int depth) {
    const Forms forms = FormsOf(op);
    if (forms.rewrite == nullptr) return;
    try {
      CheckDepth(depth);
      const Parts parts = Apply(*forms.rewrite, op, source_, target_, specs_);
      notes_.Add(forms.rewrite->name,
                 fmt::format("{}: rewritten as {}", forms.from->name, forms.rewrite->result),
                 op.location());
      finished_.insert(parts.finished.begin(), parts.finished.end());
      for (Operation* part : parts.pending) RewriteIfLacking(*part, depth + 1);
    } catch (const Error& error) {
      Refuse(op, forms.rewrite->name, error.diagnostics()[0].message);
    }
  }

  void Move(Operation& op) {
    const auto [from, to, rewrite] = FormsOf(op);
    if (rewrite != nullptr) return;  // It has failed, and said why.
    if (op.erased()) return;         // A constant that has become an attribute.
    if (to == nullptr) {
      if (from != nullptr || !pir::FormsOf(specs_, op.name()).empty()) {
        Refuse(op, "no-equivalent", "that release has no such op, and no equivalent is known");
      } else if (!keep_unknown_) {
        Refuse(op, "unknown-op", "the op is unknown; define it with --ops, or pass --keep-unknown");
      }
      return;
    }
    try {
      // Development builds of Paddle save the next release's ops under the last one's version.
      const std::vector<std::string> changes =
          Conform(op, from != nullptr ? *from : *to, *to, overwrites_);
      if (changes.empty()) return;
      std::string message = fmt::format("{}: {}", to->name, changes[0]);
      for (size_t i = 1; i < changes.size(); ++i) message += ", " + changes[i];
      notes_.Add("conform", std::move(message), op.location());
    } catch (const Error& error) {
      Refuse(op, "conform", error.diagnostics()[0].message);
    }
  }

  Program& program_;
  Release source_;
  Release target_;
  const SpecTable& specs_;
  bool keep_unknown_;
  absl::flat_hash_map<uint32_t, Forms> forms_;
  absl::flat_hash_set<const Operation*> finished_;
  Overwrites overwrites_;
  Tally notes_{Severity::kNote};
  Tally faults_{Severity::kError};
};

}  // namespace

std::vector<Diagnostic> MoveForms(Program& program, Release target,
                                  const RetargetOptions& options) {
  if (program.release() == target) return {};
  Mover mover(program, target, options);
  mover.RewriteLackingOps();
  return std::move(mover).ConformOps();
}

}  // namespace transform

std::vector<Diagnostic> Retarget(Program& program, Release target, const RetargetOptions& options) {
  if (program.release() == target) return {};
  transform::Mover mover(program, target, options);
  mover.RewriteLackingOps();
  const std::vector<Diagnostic> remedied = transform::KeepMeaning(
      program, {program.release(), target,
                options.specs != nullptr ? *options.specs : SpecTable::Builtin()});
  std::vector<Diagnostic> notes = std::move(mover).ConformOps();
  notes.insert(notes.end(), remedied.begin(), remedied.end());
  return notes;
}

}  // namespace pir
