#include "transform/runtimes/fit.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "transform/engine/search.h"
#include "transform/releases/patterns.h"
#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/scalars.h"

namespace pir::transform {
namespace {

constexpr std::string_view kNeedsFitting = "needs-fitting";

std::string Described(const Condition& condition) {
  for (const Form& form : AllForms()) {
    if (condition == Condition{fmt::format("form={}", form.name)})
      return std::string(form.description);
  }
  return fmt::format("with {}", fmt::join(condition, " and "));
}

bool HasOpenSize(Type type) {
  return type && (std::ranges::count(type.dims(), kDynamic) != 0 ||
                  std::ranges::any_of(type.elements(), HasOpenSize));
}

std::string WayOut(const Operation& op) {
  const auto is_open = [](Value value) { return HasOpenSize(value.type()); };
  const bool may_need_sizes =
      std::ranges::any_of(op.operands(), is_open) || std::ranges::any_of(op.results(), is_open);
  return fmt::format("{}cut the op off with `pirkit extract`",
                     may_need_sizes ? "fix its sizes with --input-shape, or else " : "");
}

void WarnOfObstacles(const Program& program, const Profile& profile, const ProgramSpecs& specs,
                     Log& log) {
  program.block()->Walk([&](const Operation& op) {
    const std::vector<Condition> obstacles = profile.Obstacles({op, specs});
    if (obstacles.empty()) return;
    const std::string fault =
        obstacles[0].empty()
            ? fmt::format("{} lacks {}", profile.title, op.name())
            : fmt::format("{} gets {} wrong {}", profile.title, op.name(), Described(obstacles[0]));
    log.Add(Severity::kWarning, kRuntimeLacks, op,
            fmt::format("{}, and pirkit knows no way round; {}", fault, WayOut(op)));
  });
}

}  // namespace

const Patterns& Lowerings() {
  static const Patterns all =
      Joined({ScalarLowerings(), StructureLowerings(), LayerLowerings(), LayoutLowerings(),
              ArithmeticLowerings(), Decompositions(), TypeLowerings()});
  return all;
}

bool HasQuirk(const Rewriter& e, Quirk quirk) {
  return e.spec().Has(quirk, e.goal().profile->release);
}

bool IsObstacle(const Rewriter& e, std::string_view fact) {
  return std::ranges::any_of(
      e.goal().profile->Obstacles({e.op(), e.specs()}),
      [&](const Condition& condition) { return std::ranges::count(condition, fact) != 0; });
}

void FitRuntime(Program& program, const Profile& profile, const SpecTable& specs, Log& log,
                const Patterns& preparations,
                const std::function<bool(const Operation&)>& format_refuses) {
  // The profile knows better than Paddle's release what becomes of an empty tensor.
  log.Silence("empty-tensor");
  log.Silence("empty-input");
  const ProgramSpecs program_specs(program, specs);
  const Operation* first = nullptr;
  program.block()->Walk([&](const Operation& op) {
    if (first == nullptr && !profile.Takes({op, program_specs})) first = &op;
  });
  if (first == nullptr) return;
  log.Add(Severity::kNote, kNeedsFitting, *first, "");
  const auto refuses = [&](const Operation& op) {
    const OpUse use(op, program_specs);
    if (!use.IsVisible() || IsPromise(op, profile, program_specs)) return false;
    return !profile.Takes(use) || (format_refuses && format_refuses(op)) ||
           ReadsPromise(op, profile, program_specs);
  };
  const Goal goal{program.release(), program.release(), specs, true, refuses, &profile};
  Search(program, goal, Lowerings(), preparations, log).Run();
  WarnOfObstacles(program, profile, program_specs, log);
}

bool NeededFitting(const Log& log) {
  return std::ranges::any_of(log.entries(), [](const Log::Entry& entry) {
    return entry.diagnostic.rule == kNeedsFitting;
  });
}

}  // namespace pir::transform
