// What an op does besides giving results, and what is known of those results in every release.
// docs/ops-format.md has the words. Which operands an op writes is in `ValueSpec`.
#pragma once

#include <cstdint>
#include <string_view>

namespace pir {

enum class Effect : uint8_t {
  kConstant,    ///< An attribute holds the elements of its result.
  kRandom,      ///< Two runs on the same operands may differ.
  kTerminator,  ///< It ends a region, and hands its operands to the op that holds the region.
  kHint,        ///< It only steers the runtime. Its first result, if any, is its first operand.
  kExternal,    ///< It reads or changes something outside the program: a file, a peer, a log.
};
inline constexpr std::string_view kEffectNames[] = {"constant", "random", "terminator", "hint",
                                                    "external"};

enum class Trait : uint8_t {
  kMoves,        ///< Its results hold only elements of its first operand.
  kKeepsSign,    ///< It gives no negative number from operands that hold none.
  kCounts,       ///< It gives no negative number.
  kSizedByData,  ///< The values of its operands decide how many rows it gives.
  kSequences,    ///< It reads the sequence offsets of an operand.
};
inline constexpr std::string_view kTraitNames[] = {"moves", "keeps-sign", "counts", "sized-by-data",
                                                   "sequences"};

template <typename Word>
struct WordSet {
  uint8_t bits = 0;

  constexpr bool contains(Word word) const { return ((bits >> static_cast<int>(word)) & 1) != 0; }
  void insert(Word word) { bits |= 1U << static_cast<int>(word); }
};
using Effects = WordSet<Effect>;
using Traits = WordSet<Trait>;

}  // namespace pir
