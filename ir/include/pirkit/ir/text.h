// Programs as text: Paddle's plain syntaxes, and exact text. docs/spec.md gives the grammars.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <pirkit/ir/program.h>
#include <pirkit/ir/release.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

struct PrintOptions {
  /// Picks the plain syntax, and changes no op. By default it is the program's own release.
  std::optional<Release> release = {};
  /// Prints exact text, which has one syntax for all releases and records the program's own.
  bool exact = false;
};

/// The whole program, ending in "}\n". Plain text is what Paddle prints, so it drops attribute
/// widths, float digits and layouts. Exact text reads back to an identical program.
std::string Print(const Program& program, const PrintOptions& options = {});

std::string ToString(Type type, Syntax syntax = Syntax::kPaddle3);
std::string ToString(Attribute attribute, Syntax syntax = Syntax::kPaddle3);
std::string ToExactString(Type type);
std::string ToExactString(Attribute attribute);

/// Single ops for diagnostics, with the value numbers that they have in the printed program.
/// Making a listing prints the program once.
class Listing {
 public:
  explicit Listing(const Program& program, const PrintOptions& options = {});

  /// The op without its indentation and regions. Empty if the op was not in the program.
  std::string_view Line(const Operation& op) const;

 private:
  std::string text_;
  std::unordered_map<const Operation*, std::pair<size_t, size_t>> ranges_;
};

struct ParseOptions {
  /// How diagnostics name the input.
  std::string file = {};
  /// Supplies the attribute types that plain text omits. Null means the built-in definitions.
  const SpecTable* specs = nullptr;
  /// The release of plain text. By default it is the newest one that has the text's syntax.
  std::optional<Release> release = {};
};

/// Reads text of any syntax. Throws `Error` with a diagnostic for each faulty op.
///
/// It checks that each value is defined once and has one type. All else, such as definition before
/// use, scope and the op specs, is left to the verifier.
Program Parse(std::string_view text, const ParseOptions& options = {});

enum class TextForm : uint8_t { kNotText, kPlain, kExact };

/// What `bytes` hold, judging by how they start.
TextForm RecognizeText(std::string_view bytes);

}  // namespace pir
