#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/cases/case.h"
#include "conformance/cases/encoding.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kHeading = "--- ";
// The first four are required.
constexpr std::string_view kKeys[] = {"purpose", "kind",    "level",  "origin",
                                      "release", "options", "frozen", "unconfirmed"};
constexpr size_t kMostSections = 1000;

std::string WithPlainLineEnds(std::string_view text) {
  std::string plain;
  for (size_t end = 0; (end = text.find("\r\n")) != std::string_view::npos;) {
    plain += text.substr(0, end);
    text.remove_prefix(end + 1);
  }
  plain += text;
  if (plain.find('\n') == std::string::npos) std::ranges::replace(plain, '\r', '\n');
  return plain.ends_with('\n') ? plain : plain + '\n';
}

class CaseParser {
 public:
  explicit CaseParser(std::string_view text)
      : text_(WithPlainLineEnds(StripBom(text))), rest_(text_) {}

  Case Parse() {
    ParseSignature();
    while (!AtHeading()) ParseKey(TakeLine());
    for (const std::string_view key : std::span(kKeys).first(4)) {
      if (!keys_.contains(key)) throw Error(fmt::format("the case has no '{}:' line", key));
    }
    for (size_t count = 0; !rest_.empty(); ++count) {
      if (count == kMostSections) Fail("the case has more than the limit of 1000 sections");
      ParseSection();
    }
    if (case_.head.empty()) case_.head = text_;
    if (std::string fault = CheckRequest(*case_.kind, case_.request); !fault.empty()) {
      throw Error(std::move(fault));
    }
    for (auto& [release, answer] : case_.expected) Normalize(*case_.kind, answer);
    return std::move(case_);
  }

 private:
  [[noreturn]] void Fail(std::string message) const {
    throw Error(std::move(message), Location::Text(blamed_line_));
  }

  bool AtHeading() const { return rest_.empty() || rest_.starts_with(kHeading); }

  std::string_view TakeLine() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(line.size() + 1);
    blamed_line_ = ++line_;
    return line;
  }

  void ParseSignature() {
    const std::string_view line = Trim(TakeLine());
    if (line == kCaseSignature) return;
    if (line.starts_with("pirkit-case ")) {
      Fail(fmt::format("the format is {}, and this program reads '{}'", Quote(line),
                       kCaseSignature));
    }
    Fail(fmt::format("a case starts with the line '{}'", kCaseSignature));
  }

  Release ReleaseNamed(std::string_view name) const {
    const std::optional<Release> release = FindRelease(name);
    if (!release) Fail(Quote(name) + " is no release");
    return *release;
  }

  void ParseKey(std::string_view line) {
    if (Trim(line).empty() || Trim(line).starts_with('#')) return;
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos)
      Fail("expected 'key: value', or a heading such as '--- input'");
    const std::string_view key = line.substr(0, colon);
    const std::string_view value = Trim(line.substr(colon + 1));
    if (std::ranges::find(kKeys, key) == std::end(kKeys)) {
      Fail("unknown key " + Quote(key) + DidYouMean(key, kKeys));
    }
    if (!keys_.insert(key).second) Fail(Quote(key) + " is given twice");
    if (value.empty()) Fail(Quote(key) + " has no value");

    if (key == "purpose") {
      case_.purpose = value;
    } else if (key == "kind") {
      case_.request.kind = value;
      case_.kind = FindKind(value);
      if (case_.kind == nullptr) Fail("unknown kind " + Quote(value));
    } else if (key == "level") {
      case_.level = value;
      if (std::ranges::find(kLevels, value) == std::end(kLevels)) {
        Fail("the level must be required, upgrade or correction");
      }
    } else if (key == "origin") {
      ParseOrigin(value);
    } else if (key == "release") {
      case_.request.release = ReleaseNamed(value);
      case_.pinned = true;
    } else if (key == "options") {
      ParseOptions(value);
    } else if (key == "unconfirmed") {
      case_.unconfirmed = value;
    } else {
      if (value != "true") Fail("'frozen' can only be true");
      case_.frozen = true;
    }
  }

  void ParseOrigin(std::string_view value) {
    const std::vector<std::string_view> sources = Split(value, ",");
    const auto has_version = [](std::string_view s) {
      return s.find(' ') != std::string_view::npos;
    };
    if (value != kOwnOrigin && value != kCorrectionOrigin &&
        (sources.empty() || !std::ranges::all_of(sources, has_version))) {
      Fail("the origin must be 'pirkit', 'correction', or a list such as 'paddle 3.3.1'");
    }
    case_.origin.assign(sources.begin(), sources.end());
  }

  void ParseOptions(std::string_view value) {
    for (const std::string_view option : Split(value, " \t")) {
      const std::string_view name = option.substr(0, option.find('='));
      const std::string_view text = option.substr(std::min(name.size() + 1, option.size()));
      if (!case_.request.options.emplace(name, text).second) Fail(Quote(name) + " is given twice");
    }
  }

  // Without its final empty lines.
  std::string_view TakeBody() {
    const uint32_t heading = line_;
    const std::string_view all = rest_;
    while (!AtHeading()) TakeLine();
    blamed_line_ = heading;
    const size_t last = all.substr(0, all.size() - rest_.size()).find_last_not_of('\n');
    return all.substr(0, last == std::string_view::npos ? 0 : last + 2);
  }

  // --- ROLE [NAME] [ENCODING] [@RELEASE]
  void ParseSection() {
    const size_t start = text_.size() - rest_.size();
    std::vector<std::string_view> words = Split(TakeLine().substr(kHeading.size()), " \t");
    std::optional<Release> release;
    if (!words.empty() && words.back().starts_with('@')) {
      release = ReleaseNamed(words.back().substr(1));
      words.pop_back();
    }
    const std::string_view role = words.empty() ? "" : words[0];
    const bool is_named = role == "input" || role == "output";
    const size_t least = is_named ? 2 : 1;
    if ((!is_named && role != "error" && role != "ok") || words.size() < least ||
        words.size() > least + 1) {
      Fail("expected 'input NAME', 'output NAME', 'error' or 'ok', then at most an encoding");
    }
    const uint32_t first_line = line_ + 1;
    Field field = DecodeField(words.size() > least ? words.back() : "", TakeBody(), first_line);
    if (is_named) field.name = words[1];

    if (role == "input") {
      if (release || !case_.head.empty()) Fail("inputs come first, and are for every release");
      Add(std::move(field), case_.request.inputs);
      return;
    }
    if (case_.head.empty()) case_.head = text_.substr(0, start);
    Answer& answer = case_.expected[release.value_or(case_.request.release)];
    if (role == "output") {
      Add(std::move(field), answer.outputs);
    } else if (answer != Answer()) {
      Fail(Quote(role) + " must be the first section of its release");
    } else if (role == "error") {
      answer = {Answer::Status::kRejected, {}, std::move(field.bytes)};
    } else if (!field.bytes.empty()) {
      Fail("'ok' has no body");
    }
  }

  // `--export` names files after fields.
  void Add(Field field, Fields& fields) const {
    const auto is_plain = [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("_-.:@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!std::ranges::all_of(field.name, is_plain)) {
      Fail("a section's name holds only letters, digits, '_', '-', '.', ':' and '@'");
    }
    if (FindField(fields, field.name) != nullptr) Fail(Quote(field.name) + " is given twice");
    fields.push_back(std::move(field));
  }

  const std::string text_;
  std::string_view rest_;
  uint32_t line_ = 0;
  uint32_t blamed_line_ = 0;
  std::set<std::string_view> keys_;
  Case case_;
};

}  // namespace

Case ParseCase(std::string_view text) { return CaseParser(text).Parse(); }

}  // namespace pir::conformance
