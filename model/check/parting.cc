#include "model/check/parting.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "model/check/alignment.h"
#include "model/check/gap.h"
#include "model/origin.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

using EventPair = std::array<EventId, 2>;

OpPlace PlaceOf(const Session& session, const Event& event) {
  return model::PlaceOf(session.model(), session.names(), *event.op,
                        event.op->result(event.result));
}

class Explainer {
 public:
  Explainer(Side& a, Side& b)
      : sides_{&a, &b},
        traces_{TraceRun(a.session, a.inputs), TraceRun(b.session, b.inputs)},
        matches_{Align(traces_[0], traces_[1]), Align(traces_[1], traces_[0])} {}

  void Explain(CheckReport& report) {
    std::vector<EventPair> ends;
    Agreement worst = Agreement::kSame;
    for (size_t i = 0; i < report.outputs.size(); ++i) {
      CheckReport::Output& output = report.outputs[i];
      const EventPair end = {traces_[0].outputs[sides_[0]->columns[i]],
                             traces_[1].outputs[sides_[1]->columns[i]]};
      output.agreement = AgreementOf(end, output.gap);
      if (output.agreement > worst) ends.clear();
      worst = std::max(worst, output.agreement);
      if (output.agreement == worst && end[0] != kNoEvent && end[1] != kNoEvent)
        ends.push_back(end);
    }
    if (worst == Agreement::kSame || ends.empty()) return;
    const EventPair events =
        worst == Agreement::kDifferent ? FirstParted(ends) : FirstLeap(ends[0]);
    const Gap gap = GapAt(events);
    const auto is_close = [](const CheckReport::Output& output) { return IsClose(output.gap); };
    // Outputs that are within the tolerance may hide a difference, but only one that is not.
    const bool is_plain_fault =
        gap.count > 0 && std::ranges::all_of(ends, [&](const EventPair& end) {
          return matches_[0][end[0]].carries_fault && matches_[1][end[1]].carries_fault;
        });
    if (!is_plain_fault && std::ranges::all_of(report.outputs, is_close)) {
      for (CheckReport::Output& output : report.outputs) output.agreement = Agreement::kSame;
      return;
    }
    CheckReport::Parting& parting = report.parting.emplace();
    for (const int side : {0, 1})
      parting.ops[side] = PlaceOf(sides_[side]->session, At(side, events[side]));
    parting.gap = gap;
    if (worst == Agreement::kDifferent) parting.causes = CausesAt(events);
  }

 private:
  const Event& At(int side, EventId id) const { return traces_[side].events[id]; }

  Gap GapAt(const EventPair& events) {
    const auto tensor = [&](int side) {
      return Recompute(sides_[side]->session, sides_[side]->inputs, At(side, events[side]));
    };
    return GapBetween(tensor(0), tensor(1));
  }

  // A draw that only the second run makes explains both.
  int TellingSide(const EventPair& end) const {
    const auto is_excused = [&](int side) {
      return matches_[side][end[side]].is_sound && matches_[side][end[side]].is_lost();
    };
    return is_excused(1) && !is_excused(0) ? 1 : 0;
  }

  Agreement AgreementOf(const EventPair& end, const Gap& gap) const {
    if (end[0] == kNoEvent || end[1] == kNoEvent)
      return IsClose(gap) ? Agreement::kSame : Agreement::kDifferent;
    const int side = TellingSide(end);
    const Match& match = matches_[side][end[side]];
    const auto agrees = [&](int own) {
      return Agree(At(own, end[own]), matches_[own][end[own]], traces_[1 - own],
                   At(1 - own, end[1 - own]));
    };
    if (!agrees(side) || (!match.is_lost() && !agrees(1 - side))) return Agreement::kDifferent;
    if (IsClose(gap)) return Agreement::kSame;
    // A tie can change how many rows there are, but neither a dtype nor the shape of equal
    // elements.
    const bool has_other_dtype = At(0, end[0]).sketch.dtype != At(1, end[1]).sketch.dtype;
    if (match.error == 0 || (gap.types[0] != gap.types[1] && (has_other_dtype || !match.is_lost())))
      return Agreement::kDifferent;
    return match.leap != kNoEvent && At(side, match.leap).is_drawn ? Agreement::kRandom
                                                                   : Agreement::kRounding;
  }

  EventPair FirstLeap(const EventPair& end) const {
    const int side = TellingSide(end);
    const Match& match = matches_[side][end[side]];
    const EventId own = match.leap != kNoEvent ? match.leap : match.first_inexact;
    if (own == kNoEvent) return end;
    EventPair first = end;
    first[side] = own;
    for (const EventId theirs :
         {matches_[1 - side][end[1 - side]].leap, matches_[side][own].partner}) {
      if (theirs != kNoEvent) first[1 - side] = theirs;
    }
    return first;
  }

  // By event: whether it is not sound, and leads to one of `ends` through others that are not.
  std::vector<bool> PartedBefore(int side, std::span<const EventPair> ends) const {
    std::vector<bool> is_parted(matches_[side].size());
    for (const EventPair& end : ends) is_parted[end[side]] = true;
    for (auto id = static_cast<EventId>(is_parted.size()); id-- > 0;) {
      if (matches_[side][id].is_sound) is_parted[id] = false;
      for (const EventId operand : At(side, id).operands) {
        if (is_parted[id] && operand != kNoEvent) is_parted[operand] = true;
      }
    }
    return is_parted;
  }

  // A weight or a constant that differs shows at the op that applies it to the feeds.
  EventId FirstOf(int side, const std::vector<bool>& is_parted) const {
    EventId first = kNoEvent;
    for (EventId id = 0; id < std::ssize(is_parted); ++id) {
      if (!is_parted[id] || At(side, id).sketch.dtype == DataType::kUndefined) continue;
      if (At(side, id).depends_on_feeds) return id;
      if (first == kNoEvent) first = id;
    }
    return first;
  }

  // An op that changes nothing is sound, and yet it may stand where the other run has `rival`. It
  // does not if that run has it too.
  bool IsIdle(int side, EventId id, const Event& rival) const {
    const Event& event = At(side, id);
    const auto is_repeated = [&](EventId operand) {
      return operand != kNoEvent && At(side, operand).sketch.hash == event.sketch.hash;
    };
    const auto is_same_op = [&](EventId operand) {
      return operand != kNoEvent && At(1 - side, operand).op->name() == event.op->name();
    };
    return std::ranges::any_of(event.operands, is_repeated) &&
           std::ranges::none_of(rival.operands, is_same_op);
  }

  EventPair FirstParted(std::span<const EventPair> ends) const {
    const EventPair found = {FirstOf(0, PartedBefore(0, ends)), FirstOf(1, PartedBefore(1, ends))};
    EventPair first = found;
    for (const int side : {0, 1}) {
      const EventId theirs = found[1 - side];
      const EventId partner = theirs != kNoEvent ? matches_[1 - side][theirs].partner : kNoEvent;
      if (partner != kNoEvent &&
          (first[side] == kNoEvent ||
           (partner < first[side] && IsIdle(side, partner, At(1 - side, theirs)))))
        first[side] = partner;
      if (first[side] == kNoEvent) first[side] = ends[0][side];
    }
    return first;
  }

  std::vector<std::string> CausesAt(const EventPair& events) {
    const Event& a = At(0, events[0]);
    const Event& b = At(1, events[1]);
    std::vector<std::string> causes;
    if (a.op->name() == b.op->name()) {
      for (const std::string& name : DifferingAttributes(traces_[0], a, traces_[1], b)) {
        const auto text = [&](const Event& event) {
          return event.op->attribute(name) ? ToString(event.op->attribute(name)) : "absent";
        };
        causes.push_back(fmt::format("the attribute {} is {} against {}", name, text(a), text(b)));
      }
    }
    constexpr size_t kMostCauses = 4;
    const std::vector<bool> is_parted = PartedBefore(0, {&events, 1});
    for (EventId id = 0; id <= events[0] && causes.size() < kMostCauses; ++id) {
      if (!is_parted[id] || !At(0, id).operands.empty() || !At(0, id).depends_on_weights) continue;
      const std::string name = Quote(At(0, id).op->given_name().value_or(""));
      const EventId partner = matches_[0][id].partner;
      causes.push_back(
          partner != kNoEvent
              ? fmt::format("the weight {} differs: {}", name, GapText(GapAt({id, partner})))
              : fmt::format("the second model has no weight like {}", name));
    }
    if (causes.empty() && a.op->name() == b.op->name()) AddDifferingOperand(a, b, causes);
    return causes;
  }

  void AddDifferingOperand(const Event& a, const Event& b, std::vector<std::string>& causes) {
    for (size_t i = 0; i < std::min(a.operands.size(), b.operands.size()); ++i) {
      const EventPair pair = {a.operands[i], b.operands[i]};
      if (pair[0] == kNoEvent || pair[1] == kNoEvent ||
          Agree(At(0, pair[0]), matches_[0][pair[0]], traces_[1], At(1, pair[1])))
        continue;
      causes.push_back(fmt::format("operand {}, from {}, differs: {}", i, At(0, pair[0]).op->name(),
                                   GapText(GapAt(pair))));
      return;
    }
  }

  std::array<Side*, 2> sides_;
  std::array<Trace, 2> traces_;
  std::array<std::vector<Match>, 2> matches_;
};

}  // namespace

OpPlace PlaceOf(const Model& model, const NameTable& names, const Operation& op, Value value) {
  const Location location = op.location();
  OpPlace place{model.file.string(), location, std::string(op.name())};
  const std::optional<size_t> number = value ? names.NumberOf(value) : std::nullopt;
  if (number && &names.program() == &model.program) place.value = fmt::format("%{}", *number);
  const auto named = std::ranges::find(names.entries(), value, &NamedValue::value);
  if (named != names.entries().end()) place.variable = named->name;
  if (location.kind() == Location::Kind::kLegacy && HasOwnFile(model)) {
    const legacy::Program source = legacy::Read(*model.origin->legacy);
    if (location.block() < source.blocks.size() &&
        location.op() < source.blocks[location.block()].ops.size()) {
      place.legacy_op = source.blocks[location.block()].ops[location.op()].type;
    }
  }
  return place;
}

void ExplainGaps(Side& a, Side& b, CheckReport& report) { Explainer(a, b).Explain(report); }

}  // namespace pir::model
