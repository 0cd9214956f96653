#include "ir/text/recognize.h"

#include <optional>

#include <fmt/format.h>

#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "ir/text/scanner.h"

namespace pir {
namespace text {
namespace {

bool AcceptExactMark(Scanner& in) { return in.Word() == "pir" && in.Word() == "exact"; }

Release ReadExactHeader(Scanner& in) {
  const size_t version_start = in.Here();
  const int version = in.Integer<int>("a format version");
  if (version < 1 || version > kExactVersion) {
    throw Fault{version_start,
                fmt::format("this is version {} of exact text, but this pirkit reads 1 to {}",
                            version, kExactVersion)};
  }
  in.Expect("release", "after the format version");
  const size_t start = in.Here();
  const std::string_view name = in.Word();
  if (name.empty()) in.Expected("a release");
  if (const std::optional<Release> release = FindRelease(name)) return *release;
  throw Fault{start, "unknown release " + Quote(name)};
}

// Skips a string without judging it, as the syntax is not known yet.
void SkipString(Scanner& in) {
  const std::string_view rest = in.Rest();
  size_t end = 1;
  while (end < rest.size() && rest[end] != '\n' && (rest[end] != '"' || rest[end - 1] == '\\')) {
    ++end;
  }
  in.Take(end + 1);
}

// The first op of Paddle's own dialect tells June 2023 from the rest, and the first dense tensor
// tells 2.6 from 3.x. Weaker signs decide for a text that lacks them.
Syntax GuessSyntax(Scanner& in) {
  bool later_op = false;
  bool bare_tensor = false;
  bool tight_brace = false;
  bool tagged = false;
  while (!in.AtEnd() && !(later_op && bare_tensor)) {
    if (in.Accept('=')) {
      if (!later_op && in.Rest().starts_with("\"pd.")) return Syntax::kJune2023;
      later_op = later_op || in.Rest().starts_with("\"pd_op.");
    } else if (in.Peek() == '"') {
      SkipString(in);
    } else if (in.Accept(')')) {
      tight_brace = tight_brace || in.Touches('{');
    } else if (in.Accept(":(")) {
      tagged = tagged || (IsWordChar(in.Peek()) && in.Word().size() > 3 && in.Touches(')'));
    } else if (const std::string_view word = in.Word(); word.empty()) {
      in.Take(1);
    } else if (word == "pd_op.tensor" && !bare_tensor) {
      return Syntax::kPaddle2;
    } else {
      bare_tensor =
          bare_tensor || ((word == "tensor" || word == "builtin.tensor") && in.Touches('<'));
      tagged = tagged || word == kPaddle2Persistable;
    }
  }
  if (tight_brace && !later_op) return Syntax::kJune2023;
  return tagged && !bare_tensor ? Syntax::kPaddle2 : Syntax::kPaddle3;
}

}  // namespace

Preamble Recognize(std::string_view text) {
  Scanner in(text);
  if (AcceptExactMark(in)) {
    const Release release = ReadExactHeader(in);
    return {Style::kExact, release, in.Here()};
  }
  in.Seek(0);
  const Syntax syntax = GuessSyntax(in);
  Preamble preamble{StyleOf(syntax), kDefaultRelease};
  if (Describe(kDefaultRelease).syntax == syntax) return preamble;
  for (const ReleaseInfo& info : AllReleases()) {
    if (info.syntax == syntax) preamble.release = info.release;
  }
  return preamble;
}

}  // namespace text

TextForm RecognizeText(std::string_view bytes) {
  text::Scanner in(StripBom(bytes));
  // A legacy program starts with a newline, a length that may look like anything, and then 0x08.
  if (bytes.substr(0, 8).find('\x08') != std::string_view::npos) return TextForm::kNotText;
  if (in.Accept('{')) return in.Peek() == '"' ? TextForm::kNotText : TextForm::kPlain;
  if (in.Accept('('))
    return in.Peek() == '%' || in.Peek() == ')' ? TextForm::kPlain : TextForm::kNotText;
  return text::AcceptExactMark(in) ? TextForm::kExact : TextForm::kNotText;
}

}  // namespace pir
