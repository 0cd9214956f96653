#include "conformance/compare/diff.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

using Lines = std::span<const std::string_view>;

constexpr size_t kContext = 2;
constexpr size_t kMostShown = 60;
constexpr size_t kLongestShown = 2000;
// Longer stretches are not aligned: all of one goes, and all of the other comes.
constexpr size_t kMostAligned = 1500;

struct Edit {
  char sign;
  std::string_view line;
};

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

// By the longest common subsequence.
void Align(Lines a, Lines b, std::vector<Edit>& edits) {
  size_t i = 0;
  size_t j = 0;
  if (a.size() <= kMostAligned && b.size() <= kMostAligned) {
    std::vector common(a.size() + 1, std::vector<uint16_t>(b.size() + 1));
    for (size_t x = a.size(); x-- > 0;) {
      for (size_t y = b.size(); y-- > 0;) {
        common[x][y] = a[x] == b[y] ? static_cast<uint16_t>(common[x + 1][y + 1] + 1)
                                    : std::max(common[x + 1][y], common[x][y + 1]);
      }
    }
    while (i < a.size() && j < b.size()) {
      if (a[i] == b[j]) {
        edits.push_back({' ', a[i++]});
        ++j;
      } else {
        edits.push_back(common[i + 1][j] >= common[i][j + 1] ? Edit{'-', a[i++]}
                                                             : Edit{'+', b[j++]});
      }
    }
  }
  while (i < a.size()) edits.push_back({'-', a[i++]});
  while (j < b.size()) edits.push_back({'+', b[j++]});
}

std::string Render(const std::vector<Edit>& edits) {
  std::string text;
  size_t shown = 0;
  size_t next = 0;
  for (size_t i = 0; i < edits.size(); ++i) {
    const auto near = std::span(edits).first(std::min(i + kContext + 1, edits.size()));
    if (std::ranges::all_of(near.subspan(i - std::min(i, kContext)),
                            [](const Edit& edit) { return edit.sign == ' '; })) {
      continue;
    }
    if (++shown > kMostShown) return text + "... and more\n";
    if (i != next) text += "...\n";
    next = i + 1;
    text +=
        fmt::format("{}{}{}\n", edits[i].sign, Printable(edits[i].line.substr(0, kLongestShown)),
                    edits[i].line.size() > kLongestShown ? "..." : "");
  }
  return text;
}

// Lines of PIR are long, so this points at the word.
std::string FirstDifference(std::string_view expected, std::string_view actual) {
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  auto start = static_cast<size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  while (start > 0 && in_word(expected[start - 1])) --start;
  const auto excerpt = [&](std::string_view text) -> std::string {
    constexpr size_t kLength = 32;
    if (start == text.size()) return "the end";
    if (text[start] == '\n') return "the end of the line";
    return Quote(text.substr(start, std::min(text.find('\n', start) - start, kLength)));
  };
  return fmt::format("at line {}: expected {}, found {}\n",
                     std::ranges::count(expected.substr(0, start), '\n') + 1, excerpt(expected),
                     excerpt(actual));
}

}  // namespace

std::string Diff(std::string_view expected, std::string_view actual) {
  const std::vector<std::string_view> a = SplitLines(expected);
  const std::vector<std::string_view> b = SplitLines(actual);
  const size_t shorter = std::min(a.size(), b.size());
  size_t head = 0;
  while (head < shorter && a[head] == b[head]) ++head;
  size_t tail = 0;
  while (head + tail < shorter && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;

  std::vector<Edit> edits;
  for (const std::string_view line : Lines(a).first(head)) edits.push_back({' ', line});
  Align(Lines(a).subspan(head, a.size() - head - tail),
        Lines(b).subspan(head, b.size() - head - tail), edits);
  for (const std::string_view line : Lines(a).last(tail)) edits.push_back({' ', line});
  return FirstDifference(expected, actual) + Render(edits);
}

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = Utf8Length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (length == 0 || byte == 0x7F || (byte < ' ' && byte != '\n')) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

std::string Indent(std::string_view text, std::string_view margin) {
  std::string out;
  for (const std::string_view line : SplitLines(text)) out.append(margin).append(line) += '\n';
  return out;
}

}  // namespace pir::conformance
