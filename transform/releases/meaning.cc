#include "transform/releases/meaning.h"

#include <algorithm>
#include <utility>

#include <absl/container/node_hash_map.h>
#include <fmt/format.h>

#include "transform/releases/remedies/remedy.h"
#include "transform/releases/tally.h"

namespace pir::transform {
namespace {

enum class Errand : uint8_t { kKeepMeaning, kAvoidFaults, kWarnOfFaults };

// Before it, whether an op takes a tensor without elements depends on the loader, and on chance.
constexpr Release kFirstWithEmptyTensors = Release::k3_1;

class Mender {
 public:
  Mender(Program& program, const Move& move, Errand errand, ValueMap* replaced)
      : program_(program), move_(move), errand_(errand), replaced_(replaced) {}

  std::vector<Diagnostic> Run() && {
    for (const Remedy* const remedy : AllRemedies()) {
      const bool is_fault = remedy->side == Side::kFault;
      if (is_fault == (errand_ == Errand::kKeepMeaning)) continue;
      remedies_.push_back(remedy);
      // The way round one fault may lead into the next, so each has a pass of its own.
      if (is_fault) MendAll();
    }
    if (move_.target < kFirstWithEmptyTensors && move_.source >= kFirstWithEmptyTensors)
      WarnOfEmptyTensors();
    if (!remedies_.empty()) MendAll();
    // This comes last, since the remedies' own ops may need it.
    if (move_.target < move_.source) {
      program_.block()->Walk([&](Operation& op) {
        if (CareOf(op).lacks_dtypes) Widen(op);
      });
    }
    if (!faults_.empty()) throw Error(std::move(faults_).Finish());
    std::vector<Diagnostic> all = std::move(notes_).Finish();
    for (Diagnostic& warning : std::move(warnings_).Finish()) all.push_back(std::move(warning));
    return all;
  }

 private:
  struct Care {
    std::vector<const Remedy*> remedies;
    bool lacks_dtypes = false;
  };

  void MendAll() {
    program_.block()->Walk([&](Operation& op) {
      for (const Remedy* const remedy : CareOf(op).remedies) {
        if (!op.erased()) Mend(op, *remedy);
      }
    });
    remedies_.clear();
    cares_.clear();
  }

  bool IsDue(const Remedy& remedy, const OpSpec& spec) const {
    const bool in_source = spec.Has(remedy.quirk, move_.source);
    const bool in_target = spec.Has(remedy.quirk, move_.target);
    if (remedy.side == Side::kFault) return in_target;
    return in_source != in_target && remedy.side != (in_source ? Side::kTarget : Side::kSource);
  }

  const Care& CareOf(const Operation& op) {
    const auto [entry, is_new] = cares_.try_emplace(op.op_name().id());
    const OpSpec* const spec = is_new ? move_.specs.Find(op.name(), program_.release()) : nullptr;
    if (spec == nullptr) return entry->second;
    for (const Remedy* const remedy : remedies_) {
      if (!spec->quirks.empty() && IsDue(*remedy, *spec)) entry->second.remedies.push_back(remedy);
    }
    entry->second.lacks_dtypes = !spec->lacks.empty();
    return entry->second;
  }

  void Mend(Operation& op, const Remedy& remedy) {
    Attempt(op, remedy.name, remedy.change, [&](Expansion& e) {
      Results results = remedy.apply(e, facts_);
      if (errand_ != Errand::kWarnOfFaults || results.empty()) return results;
      e.Abandon();
      e.Warn(fmt::format("{}; convert without --no-workarounds", remedy.harm));
      return Results();
    });
  }

  // One warning serves for all such ops.
  void WarnOfEmptyTensors() {
    bool is_said = false;
    program_.block()->Walk([&](Operation& op) {
      const auto is_empty = [](Value value) { return IsDeclaredEmpty(value.type()); };
      if (is_said || !op.name().starts_with("pd_op.") || op.naming() != Naming::kNone ||
          op.name().ends_with("_grad"))
        return;
      const std::vector<Value> operands = op.operands();
      if (std::ranges::none_of(operands, is_empty)) return;
      const OpSpec* const spec = move_.specs.Find(op.name(), program_.release());
      for (size_t i = 0; spec != nullptr && i < std::min(operands.size(), spec->operands.size());
           ++i)
        is_said |= !spec->operands[i].is_mutable_attribute() && is_empty(operands[i]);
      if (!is_said) return;
      warnings_.Add(
          "empty-tensor",
          fmt::format(
              "{} in Paddle {}: its input has a size of 0, on which this op or a later one may "
              "fail, for any input; Paddle 3.1 or later takes such tensors",
              op.name(), Describe(move_.target).name),
          op.location());
    });
  }

  void Widen(Operation& op) {
    Attempt(op, "wider-dtype", "computed in a wider dtype, for which the target has a kernel",
            [&](Expansion& e) { return ThroughWiderDtype(e); });
  }

  template <typename Work>
  void Attempt(Operation& op, std::string_view rule, std::string_view change, const Work& work) {
    const std::string_view release = Describe(move_.target).name;
    try {
      Expansion e(op, program_.release(), move_.target, move_.specs);
      const Results results = work(e);
      if (!e.warning().empty()) {
        warnings_.Add(rule, fmt::format("{} in Paddle {}: {}", op.name(), release, e.warning()),
                      op.location());
      }
      if (results.empty() && !e.is_edited()) return;
      notes_.Add(rule, fmt::format("{}: {}", op.name(), change), op.location());
      if (!results.empty()) Replace(op.results(), e.Commit(results).results);
      e.Tidy();
    } catch (const Error& error) {
      faults_.Add(rule,
                  fmt::format("{} cannot move to Paddle {}: {}", op.name(), release,
                              error.diagnostics()[0].message),
                  op.location());
    }
  }

  void Replace(const Results& before, const Results& after) {
    for (size_t i = 0; i < before.size(); ++i) {
      if (!after[i]) continue;
      facts_.Inherit(after[i], before[i]);
      if (replaced_ != nullptr) (*replaced_)[before[i]] = after[i];
    }
  }

  Program& program_;
  const Move& move_;
  Errand errand_;
  ValueMap* replaced_;
  std::vector<const Remedy*> remedies_;
  absl::node_hash_map<uint32_t, Care> cares_;
  Facts facts_{program_, move_.specs};
  Tally notes_{Severity::kNote};
  Tally warnings_{Severity::kWarning};
  Tally faults_{Severity::kError};
};

}  // namespace

std::vector<const Remedy*> AllRemedies() {
  std::vector<const Remedy*> all;
  for (const auto family :
       {IndexRemedies, SliceRemedies, NumberRemedies, FaultRemedies, FusionRemedies}) {
    for (const Remedy& remedy : family()) all.push_back(&remedy);
  }
  return all;
}

std::vector<Diagnostic> KeepMeaning(Program& program, const Move& move, ValueMap* replaced) {
  return Mender(program, move, Errand::kKeepMeaning, replaced).Run();
}

std::vector<Diagnostic> AvoidFaults(Program& program, Release release, const SpecTable& specs,
                                    bool workarounds) {
  const Errand errand = workarounds ? Errand::kAvoidFaults : Errand::kWarnOfFaults;
  return Mender(program, {release, release, specs}, errand, nullptr).Run();
}

}  // namespace pir::transform
