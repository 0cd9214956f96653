// What the names in a text stand for. One name space covers the whole text, and a use may precede
// its definition, so that a program which breaks those rules reaches the verifier.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include <pirkit/ir/block.h>

#include "ir/base/hash.h"
#include "ir/text/scanner.h"

namespace pir::text {

/// A value's name where it stands in the text. The null value has an empty one.
struct Mention {
  std::string_view name;
  size_t offset = 0;
};

/// An operand, with the type that the op's signature states for it, if it has one.
struct Operand {
  Mention mention;
  std::optional<Type> type = {};
  size_t type_offset = 0;
};

class ValueTable {
 public:
  ValueTable(size_t text_size, std::vector<Fault>& faults)
      : most_numbers_(text_size / 4), faults_(faults) {}

  bool IsDefined(std::string_view name) { return static_cast<bool>(Find(name).value); }
  void Define(const Mention& mention, Value value);
  /// For a value whose type plain text omits. Its first typed use gives it one. Failing that, it
  /// takes the type of operand `index` of `source`, if there is such an operand.
  void DefineUntyped(const Mention& mention, Value value, const Operation* source = nullptr,
                     size_t index = 0);
  /// Keeps quiet about a name whose definition could not be read.
  void Excuse(std::string_view name) { Find(name).excused = true; }

  /// Sets an operand, now or at `Finish`.
  void Connect(Operation& op, size_t index, const Operand& operand);
  /// Values that were never defined become arguments of `inputs`, or are faults if that is null.
  void Finish(Block* inputs);

 private:
  struct Entry {
    Value value;
    bool typed = false;
    bool excused = false;
  };
  struct Pending {
    Operation* op;
    size_t index;
    Operand operand;
  };
  struct Untyped {
    const Entry* entry;
    const Operation* source;
    size_t index;
  };

  Entry& Find(std::string_view name);
  void CheckType(Entry& entry, const Operand& operand);

  // Printed names are small numbers, which need no hashing. Deques keep entries in place.
  size_t most_numbers_;
  std::deque<Entry> numbered_;
  std::deque<Entry> others_;
  TextMap<Entry*> named_;
  std::vector<Pending> pending_;
  std::vector<Untyped> untyped_;
  std::vector<Fault>& faults_;
};

}  // namespace pir::text
