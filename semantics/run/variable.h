// The place of a value while a program runs.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "semantics/run/call.h"

namespace pir::semantics {

/// Values that must see each other's writes have the same variable, such as the operand and the
/// result of an in-place op. Others may share a datum, which is copied only before a write. That
/// keeps a loop linear that carries a growing array.
class Variable {
 public:
  using Ptr = std::shared_ptr<Variable>;

  explicit Variable(Datum datum) : datum_(std::make_shared<Datum>(std::move(datum))) {}
  explicit Variable(std::shared_ptr<Datum> datum) : datum_(std::move(datum)) {}

  const std::shared_ptr<Datum>& Read();
  /// Throws `Error` if a view that is still in use would change too.
  Datum& Write();

  /// Makes a vector consist of these variables, of which any may be null.
  void SetParts(std::vector<Ptr> parts) { parts_ = std::move(parts); }
  /// The variable of one tensor of a vector.
  const Ptr& Part(size_t index);
  /// Notes that the two are views of one memory.
  void Overlap(Variable& other);

 private:
  std::shared_ptr<Datum> datum_;
  std::vector<Ptr> parts_;
  /// Held by all views of one memory, which it thereby counts.
  std::shared_ptr<bool> views_;
};

}  // namespace pir::semantics
