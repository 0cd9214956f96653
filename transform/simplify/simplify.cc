#include "transform/simplify/simplify.h"

#include <algorithm>
#include <iterator>

#include "transform/engine/driver.h"
#include "transform/simplify/patterns.h"

namespace pir::transform {
namespace simplify {
namespace {

// A sweep follows a chain to its end, so that three are usual. The limit keeps the time linear.
constexpr int kMostSweeps = 16;

// Adds what `patterns` did to `tallies`, and returns whether they did anything.
bool ApplyAndCount(Program& program, const SpecTable& specs, const Patterns& patterns,
                   std::vector<Tally>& tallies) {
  Log log;
  Driver(program, {program.release(), program.release(), specs}, log).Apply(patterns);
  bool has_changed = false;
  for (const Log::Entry& entry : log.entries()) {
    // An error only means that the op stays.
    if (entry.diagnostic.severity != Severity::kNote) continue;
    const Pattern& pattern = *std::ranges::find(patterns, entry.diagnostic.rule, &Pattern::name);
    auto tally = std::ranges::find(tallies, pattern.name, &Tally::pattern);
    if (tally == tallies.end()) tally = tallies.insert(tally, {pattern.name, pattern.change});
    tally->count += entry.count;
    has_changed = true;
  }
  return has_changed;
}

using Group = Patterns (*)(Sweep&);

std::vector<Tally> SweepUntilSettled(Program& program, const SpecTable& specs, WeightStore* store,
                                     const FoldOptions& options,
                                     std::initializer_list<Group> groups) {
  std::vector<Tally> tallies;
  WeightValues weights(program, store);
  for (int count = 0; count < kMostSweeps; ++count) {
    ApplyAndCount(program, specs, {PlainWrites()}, tallies);
    Sweep sweep(program, specs, weights, options);
    Patterns patterns = Upkeep(sweep);
    for (const Group group : groups) std::ranges::move(group(sweep), std::back_inserter(patterns));
    if (!ApplyAndCount(program, specs, patterns, tallies)) break;
  }
  weights.Commit();
  return tallies;
}

}  // namespace
}  // namespace simplify

std::vector<Tally> Simplify(Program& program, const SpecTable& specs, WeightStore* weights) {
  return simplify::SweepUntilSettled(
      program, specs, weights, {},
      {simplify::Identities, simplify::IdleViews, simplify::Folds, simplify::ViewChains,
       simplify::AffineSteps, simplify::Repeats});
}

bool FoldConstants(Program& program, const SpecTable& specs, const FoldOptions& options) {
  return !simplify::SweepUntilSettled(program, specs, nullptr, options,
                                      {simplify::Identities, simplify::IdleViews, simplify::Folds})
              .empty();
}

}  // namespace pir::transform
