#include "translate/forward/flags.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

namespace pir::forward {

Flags::Flags(Context& context)
    : context_(context),
      persistable_(Symbol::Get(context, "persistable")),
      stop_gradient_(Symbol::Get(context, "stop_gradient")),
      truth_{Attribute::Bool(context, false), Attribute::Bool(context, true)},
      single_{Attribute::Array(context, std::span(truth_).first(1)),
              Attribute::Array(context, std::span(truth_).last(1))} {}

Flags::Lists Flags::Of(bool persistable, bool stop_gradient) const {
  return {{{persistable_, single_[persistable]}, {stop_gradient_, single_[stop_gradient]}}};
}

Flags::Lists Flags::Of(const Operation& op, std::span<const legacy::Var* const> vars) const {
  absl::InlinedVector<Attribute, 8> persistable;
  absl::InlinedVector<Attribute, 8> stop;
  for (const legacy::Var* const var : vars) {
    persistable.push_back(truth_[var != nullptr && var->persistable]);
    stop.push_back(truth_[var != nullptr ? var->stop_gradient
                                         : static_cast<bool>(op.attribute("stop_gradient"))]);
  }
  return {{{persistable_, Attribute::Array(context_, persistable)},
           {stop_gradient_, Attribute::Array(context_, stop)}}};
}

AttributeSet Flags::Joined(const Operation& op, std::span<const legacy::Var* const> vars) const {
  const Lists lists = Of(op, vars);
  absl::InlinedVector<NamedAttribute, 16> entries(op.attributes().begin(), op.attributes().end());
  entries.insert(entries.end(), lists.begin(), lists.end());
  return AttributeSet::Get(context_, entries);
}

void Flags::Set(Operation& op, std::span<const legacy::Var* const> vars) {
  if (std::ranges::count(vars, nullptr) == std::ssize(vars)) return;
  constexpr size_t kMostInPattern = 20;
  if (vars.size() > kMostInPattern) return op.set_attributes(Joined(op, vars));
  uint64_t pattern = 1;
  for (const legacy::Var* const var : vars) {
    pattern = (pattern * 8) +
              (var == nullptr ? 4 : (var->persistable ? 2 : 0) + (var->stop_gradient ? 1 : 0));
  }
  const AttributeSet old = op.attributes();
  if (vars.size() == 1 && !std::ranges::search(old, Of(*vars[0])).empty()) return;
  AttributeSet& joined = joined_[{old ? old.id() + 1 : 0, pattern}];
  if (!joined) joined = Joined(op, vars);
  op.set_attributes(joined);
}

}  // namespace pir::forward
