#include "model/check/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/text.h>

#include "ir/base/dtypes.h"

namespace pir::model {
namespace {

// How far rounding may take two ways to compute a value apart, and how much one of them may
// magnify an earlier error.
constexpr double kRewriteError = 1e-4;
constexpr double kRewriteGrowth = 16;
// The same for a weight or a constant, and for one op on the same operands.
constexpr double kPlainError = 2e-5;
constexpr double kPlainGrowth = 4;
// An op that shrinks a difference by so much ignores it, as softmax does a shift.
constexpr double kIgnoringFactor = 1000;
// It bounds the work for each value of a huge program.
constexpr size_t kMostCandidates = 512;

// The rounding of a dtype that is coarser than float32.
double CoarseStep(DataType dtype) {
  if (dtype == DataType::kFloat16) return 0x1p-11;
  return dtype == DataType::kBFloat16 ? 0x1p-8 : 0;
}

bool IsContinuous(DataType dtype) { return IsFloat(dtype) || IsComplex(dtype); }

// Whether both may have been drawn from one distribution.
bool HaveLikeMoments(const Sketch& a, const Sketch& b) {
  constexpr double kDeviations = 6;
  const double slack = kDeviations * std::max(a.norm, b.norm);
  return std::abs(a.sum - b.sum) <= slack && std::abs(a.norm - b.norm) * std::sqrt(a.size) <= slack;
}

std::string_view PlainName(const Trace& trace, const Event& event) {
  const OpSpec* const spec = trace.session->specs().Of(*event.op);
  return spec != nullptr ? spec->short_name() : event.op->name();
}

class Aligner {
 public:
  Aligner(const Trace& own, const Trace& other) : own_(own), other_(other) {
    for (EventId id = 0; id < std::ssize(other.events); ++id) {
      const Event& event = other.events[id];
      by_hash_.try_emplace(event.sketch.hash, id);
      by_size_[event.sketch.size].push_back(id);
      if (event.operands.empty() && event.op->given_name())
        by_name_[event.op->given_name().value_or("")] = id;
      for (const EventId operand : event.operands) {
        if (operand != kNoEvent) readers_[other.events[operand].sketch.hash].push_back(id);
      }
    }
  }

  std::vector<Match> Run() && {
    for (const Event& event : own_.events) matches_.push_back(MatchOf(event));
    return std::move(matches_);
  }

 private:
  // An op of the other run that reads what stands for this op's main operand.
  struct Counterpart {
    EventId id = kNoEvent;
    bool is_same_op = false;
    bool has_same_attributes = false;
    int differing_operands = 0;
    bool has_same_size = false;
    double distance = 0;

    bool is_twin() const { return is_same_op && has_same_attributes && differing_operands == 0; }
    auto rank() const {
      return std::tuple(id != kNoEvent, is_twin(), is_same_op && has_same_attributes, is_same_op,
                        -differing_operands, has_same_size, -distance);
    }
  };

  EventId self() const { return static_cast<EventId>(matches_.size()); }

  Match MatchOf(const Event& event) const {
    Match match = Inherit(event);
    const Counterpart counterpart = CounterpartOf(event);
    match.partner = counterpart.id;
    match.carries_fault = CarriesFault(event, counterpart) && !IsFolded(event, match, counterpart);
    if (match.carries_fault) return match;
    if (counterpart.is_twin() && (match.error > 0 || counterpart.distance == 0))
      return Sound(event, match, counterpart.id);
    if (const auto equal = by_hash_.find(event.sketch.hash); equal != by_hash_.end())
      return Sound(event, match, equal->second);
    const bool has_own_fault = event.op->num_regions() == 0 && HasPartedOperand(event);
    if (event.is_drawn && !has_own_fault && !IsDrawnOtherwise(event)) {
      return {true, counterpart.id, std::numeric_limits<double>::infinity(), self(), self()};
    }
    const bool is_plain =
        event.operands.empty() ||
        (counterpart.is_same_op && counterpart.differing_operands == 0 && match.error == 0);
    const EventId nearest = Nearest(event, Allowed(event, is_plain ? kPlainError : kRewriteError,
                                                   kRewriteGrowth * match.error));
    if (nearest != kNoEvent) return Sound(event, match, nearest);
    match.is_sound = match.is_lost() && !has_own_fault;
    if (!match.is_sound) match.error = std::max(match.error, CoarseStep(event.sketch.dtype));
    return match;
  }

  // The same op on operands that have parted does not bring them together again, although its
  // results may be near, or equal as those of argmax. Only another change can make up for the
  // first.
  bool CarriesFault(const Event& event, const Counterpart& counterpart) const {
    if (!counterpart.is_same_op || !counterpart.has_same_attributes || event.op->num_regions() > 0)
      return false;
    const Event& theirs = other_.events[counterpart.id];
    bool is_parted[2] =
        {};  // Among the operands that do not depend on the feeds, and those that do.
    double widest = 0;
    for (size_t i = 0; i < event.operands.size(); ++i) {
      const EventId id = event.operands[i];
      if (OperandsAgree(id, theirs.operands[i])) continue;
      if (id == kNoEvent || theirs.operands[i] == kNoEvent || matches_[id].is_sound ||
          matches_[id].partner == kNoEvent)
        return false;
      if (Hash(matches_[id].partner) != Hash(theirs.operands[i])) return false;
      // An index, an axis or a shape may be written in two ways.
      const Event& operand = own_.events[id];
      if (!IsContinuous(operand.sketch.dtype) && !matches_[id].carries_fault) return false;
      is_parted[operand.depends_on_feeds ? 1 : 0] = true;
      widest = std::max(widest, Distance(operand.sketch, other_.events[theirs.operands[i]].sketch));
    }
    const bool is_ignored = is_parted[1] && counterpart.distance > 0 &&
                            counterpart.distance <= std::min(kPlainError, widest / kIgnoringFactor);
    return is_parted[0] != is_parted[1] && !is_ignored;
  }

  // Whether the op gives what the other run has only after further ops, as with a folded factor.
  // A few elements could be equal by chance.
  bool IsFolded(const Event& event, const Match& match, const Counterpart& counterpart) const {
    constexpr int64_t kFewElements = 4;
    if (event.sketch.size <= kFewElements || event.sketch.norm == 0 || counterpart.distance == 0)
      return false;
    const double within = std::min(Allowed(event, kRewriteError, kRewriteGrowth * match.error),
                                   counterpart.distance / kRewriteGrowth);
    return within > 0 && Nearest(event, within) != kNoEvent;
  }

  static double Allowed(const Event& event, double least, double grown) {
    if (!IsContinuous(event.sketch.dtype)) return 0;
    return std::min(std::max({least, grown, kPlainGrowth * CoarseStep(event.sketch.dtype)}),
                    1 / kRewriteGrowth);
  }

  uint64_t Hash(EventId of_other) const { return other_.events[of_other].sketch.hash; }

  Match Inherit(const Event& event) const {
    Match worst;
    for (const EventId operand : event.operands) {
      if (operand != kNoEvent && matches_[operand].error > worst.error) worst = matches_[operand];
    }
    return {false, kNoEvent, worst.error, worst.first_inexact, worst.leap};
  }

  Match Sound(const Event& event, Match match, EventId partner) const {
    const Sketch& theirs = other_.events[partner].sketch;
    if (event.sketch.hash == theirs.hash) return {true, partner};
    // It stays above 0, since the two are known to differ.
    const double error =
        event.sketch.dtype == DataType::kUndefined
            ? match.error
            : std::max(Distance(event.sketch, theirs), std::numeric_limits<double>::min());
    if (match.first_inexact == kNoEvent) match.first_inexact = self();
    if (match.leap == kNoEvent &&
        error > Allowed(event, kRewriteError, kRewriteGrowth * match.error) &&
        event.sketch.dtype != DataType::kUndefined)
      match.leap = self();
    // One index that has flipped can change all that follows.
    const bool is_flip = !IsContinuous(event.sketch.dtype) &&
                         event.sketch.dtype != DataType::kUndefined &&
                         error > std::numeric_limits<double>::min();
    return {true, partner, is_flip ? std::max(error, 1.0) : error, match.first_inexact, match.leap};
  }

  bool HasPartedOperand(const Event& event) const {
    return std::ranges::any_of(event.operands, [&](EventId id) {
      return id != kNoEvent && own_.events[id].depends_on_feeds && !matches_[id].is_sound;
    });
  }

  bool OperandsAgree(EventId a, EventId b) const {
    if (a == kNoEvent || b == kNoEvent) return a == b;
    return (!matches_[a].is_lost() || matches_[a].partner != kNoEvent) &&
           Agree(own_.events[a], matches_[a], other_, other_.events[b]);
  }

  // The first that depends on the feeds and has a partner, or else the first with a partner.
  EventId MainOperand(const Event& event) const {
    EventId main = kNoEvent;
    for (const EventId id : event.operands) {
      if (id == kNoEvent || matches_[id].partner == kNoEvent) continue;
      if (own_.events[id].depends_on_feeds) return id;
      if (main == kNoEvent) main = id;
    }
    return main;
  }

  Counterpart CounterpartOf(const Event& event) const {
    if (event.operands.empty()) {
      const auto named = by_name_.find(event.op->given_name().value_or(""));
      return named != by_name_.end()
                 ? Counterpart{.id = named->second,
                               .distance =
                                   Distance(event.sketch, other_.events[named->second].sketch)}
                 : Counterpart();
    }
    const EventId main = MainOperand(event);
    const auto readers =
        main != kNoEvent ? readers_.find(Hash(matches_[main].partner)) : readers_.end();
    Counterpart best;
    if (readers == readers_.end()) return best;
    for (const EventId id : Around(readers->second)) {
      const Event& theirs = other_.events[id];
      Counterpart candidate{.id = id,
                            .has_same_size = theirs.sketch.size == event.sketch.size,
                            .distance = Distance(event.sketch, theirs.sketch)};
      candidate.is_same_op = theirs.result == event.result &&
                             theirs.operands.size() == event.operands.size() &&
                             PlainName(other_, theirs) == PlainName(own_, event);
      if (candidate.is_same_op) {
        candidate.has_same_attributes = HaveSameQuirks(event, theirs) &&
                                        DifferingAttributes(own_, event, other_, theirs).empty();
        for (size_t i = 0; i < event.operands.size(); ++i)
          candidate.differing_operands +=
              OperandsAgree(event.operands[i], theirs.operands[i]) ? 0 : 1;
      }
      if ((candidate.is_same_op || candidate.has_same_size) && candidate.rank() > best.rank())
        best = candidate;
      if (best.is_twin() && best.distance == 0) break;
    }
    return best;
  }

  bool HaveSameQuirks(const Event& a, const Event& b) const {
    const OpSpec* const own = own_.session->specs().Of(*a.op);
    const OpSpec* const theirs = other_.session->specs().Of(*b.op);
    if (own == nullptr || theirs == nullptr) return own == theirs;
    // These change ordinary results. The others concern only NaN, faults and refusals.
    return std::ranges::all_of(
        std::initializer_list<Quirk>{Quirk::kOldSliceBounds, Quirk::kOldStoreBounds,
                                     Quirk::kUnorderedAxes, Quirk::kPartialWeight,
                                     Quirk::kOtherSteps},
        [&](Quirk quirk) {
          return own->Has(quirk, own_.session->meaning()) ==
                 theirs->Has(quirk, other_.session->meaning());
        });
  }

  // Those of `ids` that are about as far through their run as the present event is through its own.
  std::span<const EventId> Around(std::span<const EventId> ids) const {
    if (ids.size() <= kMostCandidates) return ids;
    const auto place =
        static_cast<EventId>(matches_.size() * other_.events.size() / own_.events.size());
    const size_t middle = std::ranges::lower_bound(ids, place) - ids.begin();
    return ids.subspan(
        std::min(middle - std::min(middle, kMostCandidates / 2), ids.size() - kMostCandidates),
        kMostCandidates);
  }

  std::span<const EventId> OfSameSize(const Event& event) const {
    const auto found = by_size_.find(event.sketch.size);
    return found != by_size_.end() ? Around(found->second) : std::span<const EventId>();
  }

  EventId Nearest(const Event& event, double within) const {
    EventId nearest = kNoEvent;
    for (const EventId id : OfSameSize(event)) {
      const double distance = Distance(event.sketch, other_.events[id].sketch);
      if (distance > within) continue;
      nearest = id;
      within = distance;
    }
    return nearest;
  }

  // Whether the other run draws with the same op, but only from other distributions.
  bool IsDrawnOtherwise(const Event& event) const {
    bool has_like_op = false;
    for (const EventId id : OfSameSize(event)) {
      const Event& theirs = other_.events[id];
      if (!theirs.is_drawn || PlainName(other_, theirs) != PlainName(own_, event)) continue;
      if (HaveLikeMoments(event.sketch, theirs.sketch)) return false;
      has_like_op = true;
    }
    return has_like_op;
  }

  const Trace& own_;
  const Trace& other_;
  std::vector<Match> matches_;
  // These lead to events of the other run. Equal values have the same readers.
  absl::flat_hash_map<uint64_t, EventId> by_hash_;
  absl::flat_hash_map<std::string_view, EventId> by_name_;
  absl::flat_hash_map<int64_t, std::vector<EventId>> by_size_;
  absl::flat_hash_map<uint64_t, std::vector<EventId>> readers_;
};

}  // namespace

bool Match::is_lost() const { return error >= 1 / kRewriteGrowth; }

std::vector<Match> Align(const Trace& own, const Trace& other) { return Aligner(own, other).Run(); }

bool Agree(const Event& a, const Match& match, const Trace& other, const Event& b) {
  if (!match.is_sound) return false;
  if (match.partner != kNoEvent && other.events[match.partner].sketch.hash == b.sketch.hash)
    return true;
  if (match.is_lost()) return true;
  return Distance(a.sketch, b.sketch) <=
         (IsContinuous(a.sketch.dtype) ? std::max(kPlainError, kPlainGrowth * match.error) : 0);
}

std::vector<std::string> DifferingAttributes(const Trace& own, const Event& a, const Trace& other,
                                             const Event& b) {
  const OpSpec* const spec = own.session->specs().Of(*a.op);
  const OpSpec* const theirs = other.session->specs().Of(*b.op);
  std::vector<std::string> names;
  if (spec == nullptr || theirs == nullptr || a.op->naming() != Naming::kNone) return names;
  for (const AttributeSpec& field : spec->attributes) {
    if (field.is_hint || field.type == AttrType::kPlace ||
        theirs->FindAttribute(field.name) == nullptr)
      continue;
    const Attribute first = a.op->attribute(field.name);
    const Attribute second = b.op->attribute(field.name);
    if (first && second ? ToString(first) != ToString(second) : first || second)
      names.emplace_back(field.name);
  }
  return names;
}

}  // namespace pir::model
