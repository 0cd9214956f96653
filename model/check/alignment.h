// Finds, for each value of one run, the value of another run that stands for it.
//
// The two programs may have different ops, so values are matched by what they hold. A value is
// *sound* if the other run has it too, apart from rounding. That is so in one of three ways:
// - The other run applies the same op to sound operands. Then the results may be any distance
//   apart, as when argmax meets a tie: all that differs is what rounding did before.
// - The other run has a value that is about as near as the operands were.
// - An operand is so far off, by rounding or by chance, that nothing can be said any more.
// A value that only one program makes on its way is not sound, but does no harm if those that
// follow from it are.
#pragma once

#include <string>
#include <vector>

#include "model/check/trace.h"

namespace pir::model {

struct Match {
  bool is_sound = false;
  /// The event of the other run that has this one's place, sound or not, if there is one.
  EventId partner = kNoEvent;
  /// The distance that rounding or chance has caused so far.
  double error = 0;
  /// Where that began, and the first op that made it leap.
  EventId first_inexact = kNoEvent;
  EventId leap = kNoEvent;
  /// Whether it is not sound only because an operand is not.
  bool carries_fault = false;

  /// Whether the error is too large for values to be compared.
  bool is_lost() const;
};

/// One match for each event of `own`.
std::vector<Match> Align(const Trace& own, const Trace& other);

/// Whether `match` lets `a` and `b` pass as the same value.
bool Agree(const Event& a, const Match& match, const Trace& other, const Event& b);

/// The attributes that the specs of both ops have, and on which the ops differ.
std::vector<std::string> DifferingAttributes(const Trace& own, const Event& a, const Trace& other,
                                             const Event& b);

}  // namespace pir::model
