#include "transform/engine/driver.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir::transform {
namespace {

// Such an op cannot run, which the verifier reports. A pattern may count on a first operand.
bool LacksItsOperands(const Operation& op, const OpSpec* spec) {
  if (op.num_operands() != 0 || spec == nullptr || spec->operands.empty()) return false;
  return !spec->operands[0].variadic && !spec->operands[0].is_mutable_attribute();
}

}  // namespace

void RefuseExport(Log& log, const Operation& op, const Error& cause) {
  log.Add(Severity::kError, "export", op,
          fmt::format("{} cannot be written to .pdmodel: {}", Quote(op.name()),
                      cause.diagnostics()[0].message));
}

void Driver::Apply(const Patterns& patterns) {
  Choose(patterns);
  for (Operation& op : *program_.block()) Visit(op);
}

void Driver::Choose(const Patterns& patterns) {
  patterns_ = &patterns;
  candidates_.clear();
}

const std::vector<const Pattern*>& Driver::PatternsFor(const Operation& op) {
  const auto [entry, is_new] = candidates_.try_emplace(op.op_name().id());
  if (!is_new) return entry->second;
  const OpSpec* const spec = specs_.Of(op);
  for (const Pattern& pattern : *patterns_) {
    if (IsRoot(pattern.root, op.name(), spec)) entry->second.push_back(&pattern);
  }
  return entry->second;
}

bool Driver::IsRoot(const Root& root, std::string_view name, const OpSpec* spec) const {
  if (root.quirk) {
    if (spec == nullptr || spec->quirks.empty()) return false;
    const bool in_source = spec->Has(*root.quirk, goal_.source);
    const bool in_target = spec->Has(*root.quirk, goal_.target);
    if (root.side == Root::Side::kFault) return in_target;
    return in_source != in_target &&
           root.side != (in_source ? Root::Side::kTarget : Root::Side::kSource);
  }
  if (root.test) return root.test(name, spec);
  if (root.ops.empty()) return true;
  return spec != nullptr && root.ops.find(spec->short_name()) != std::string_view::npos &&
         std::ranges::count(Split(root.ops, " "), spec->short_name()) != 0;
}

bool Driver::IsRefused(const Root& root, const Operation& op) const {
  const auto defines = [&](const OpSpec* spec) {
    return spec != nullptr && (root.mark.empty() || spec->FindAttribute(root.mark) != nullptr);
  };
  return defines(specs_.Of(op)) &&
         (goal_.refuses ? goal_.refuses(op) : !defines(goal_.specs.Find(op.name(), goal_.target)));
}

// `depth` counts the replacements that led to the op.
void Driver::Visit(Operation& op, int depth) {
  for (size_t i = 0; i < op.num_regions(); ++i) {
    for (Operation& inner : op.region(i).block()) Visit(inner);
  }
  for (const Pattern* const pattern : PatternsFor(op)) {
    if (op.erased() || finished_.contains(&op) || log_.HasFailed(op)) return;
    if (LacksItsOperands(op, specs_.Of(op))) return;
    if (!pattern->root.is_refused || IsRefused(pattern->root, op)) Try(*pattern, op, depth);
  }
}

void Driver::Try(const Pattern& pattern, Operation& op, int depth) {
  // With a user's specs and rules, replacements can go in a circle.
  constexpr int kMaxDepth = 8;
  const std::string_view release = Describe(goal_.target).name;
  Rewriter e = RewriterFor(op);
  try {
    if (depth >= kMaxDepth) throw Error("its equivalent needs the op itself");
    Results results = pattern.apply(e);
    if (!results.empty() && pattern.root.side == Root::Side::kFault && !goal_.workarounds) {
      e.Abandon();
      e.Warn(fmt::format("{}; convert without --no-workarounds", pattern.harm));
      results.clear();
    }
    if (!e.warning_.empty())
      log_.Add(Severity::kWarning, pattern.name, op,
               fmt::format("{} in Paddle {}: {}", op.name(), release, e.warning_));
    if (results.empty() && !e.is_edited_) return;
    if (!results.empty()) results = e.Replace(results);
    const std::string_view change = e.note_.empty() ? pattern.change : e.note_;
    log_.Add(Severity::kNote, pattern.name, op,
             change.empty() ? "" : fmt::format("{}: {}", op.name(), change), pattern.harm);
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i]) continue;
      ranges_.Inherit(results[i], op.result(i));
      if (replaced_ != nullptr) (*replaced_)[op.result(i)] = results[i];
    }
    e.EraseUnusedConstants();
  } catch (const Error& error) {
    e.Abandon();
    if (goal_.refuses) return RefuseExport(log_, op, error);
    return log_.Add(Severity::kError, pattern.name, op,
                    fmt::format("{} cannot move to Paddle {}: {}", op.name(), release,
                                error.diagnostics()[0].message));
  }
  if (e.finished_ != nullptr) finished_.insert(e.finished_);
  for (size_t i = 0; pattern.root.is_refused && i < e.built_.size(); ++i)
    Visit(*e.built_[i], depth + 1);
}

}  // namespace pir::transform
