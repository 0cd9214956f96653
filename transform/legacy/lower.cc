#include "transform/legacy/lower.h"

#include <algorithm>

#include "ir/core/ports.h"
#include "ir/core/structure.h"
#include "transform/loaders/interface.h"
#include "transform/releases/meaning.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

Results InlineLayer(Rewriter& e) {
  Operation& op = e.op();
  Block& body = op.region(0).block();
  const Operation* const yield = structure::YieldOf(body);
  const Results yielded = yield != nullptr ? yield->operands() : Results();
  if (yielded.size() != op.num_results() || !body.args().empty() || !body.kwargs().empty())
    return {};
  while (body.first() != yield) body.first()->MoveTo(*op.parent(), &op);
  for (size_t i = 0; i < yielded.size(); ++i) op.result(i).ReplaceAllUsesWith(yielded[i]);
  op.Erase();
  e.Edited();
  return {};
}

// `paddle.jit.load` passes the caller's own tensor, which must stay as it is.
Results CopyWrittenInput(Rewriter& e) {
  if (e.op().num_results() != 1 || IsStored(e.op())) return {};
  const Value input = e.op().result(0);
  const auto writes = [&](const Use& use) {
    return e.specs().Of(*use.owner()) != nullptr && e.specs().IsWrite(use);
  };
  if (input.type().is(TypeKind::kTensor) &&
      std::any_of(input.uses().begin(), input.uses().end(), writes))
    e.Wrap(input, [&] { return e.Emit("assign", {input}); });
  return {};
}

bool HasSequences(const Program& program, const ProgramSpecs& specs) {
  bool has_some = false;
  program.block()->Walk([&](const Operation& op) {
    has_some |= specs.Of(op) != nullptr ? specs.Of(op)->Has(Trait::kSequences)
                                        : op.name().starts_with("legacy.sequence_");
  });
  return has_some;
}

}  // namespace

void LowerForExport(Program& program, Release meaning, const SpecTable& specs,
                    const LegacyForms& forms, std::optional<bool> workarounds, Log& log) {
  Driver driver(program, {program.release(), program.release(), specs, true, forms.refuses}, log);
  Patterns lowerings = Adjustments();
  lowerings.insert(lowerings.begin(),
                   {{"inline-layer", Ops("pylayer"), "", InlineLayer}, UnstackLists(forms)});
  // In a legacy program, unlike dtypes are a wrong declaration: Paddle 2 would not run them.
  if (meaning != kLegacyMeaning) lowerings.push_back(LikeOperands());
  std::ranges::move(Decompositions(), std::back_inserter(lowerings));
  driver.Apply(lowerings);
  KeepMeaning(program, {meaning, kLegacyMeaning, specs}, log);
  Log unheard;
  AvoidFaults(program, kLegacyMeaning, specs, workarounds.value_or(true),
              workarounds ? log : unheard);
  driver.Apply({{"protect-input", Ops("data feed"), "", CopyWrittenInput},
                DropOutputScales(/*keeps_apart=*/false)});
  if (HasSequences(program, driver.specs())) driver.Apply(SequenceKeepers());
  driver.Apply(ConstantForms());
}

Patterns LegacyPreparations(const LegacyForms& forms) {
  return Joined({{UnstackLists(forms)}, Adjustments(), ConstantForms()});
}

}  // namespace pir::transform
