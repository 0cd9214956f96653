// The pages that are made from the specs and rules.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "conformance/compare/diff.h"
#include "conformance/regen/family_pages.h"
#include "conformance/regen/regen.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "translate/repair/repair.h"
#include "translate/spec/describe.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kNotice = "<!-- pirkit-regen writes this page. Do not edit it. -->";

constexpr std::string_view kUnsupported =
#include "conformance/unsupported_ops.inc"
    ;

std::string DescribeOp(std::span<const OpSpec* const> forms) {
  std::string text;
  for (const OpSpec* const form : forms) {
    text += Describe(*form);
    const auto is_in = [&](const ReleaseInfo& info) {
      return form->releases.contains(info.release);
    };
    if (!std::ranges::all_of(AllReleases(), is_in)) text += "  # " + Describe(form->releases);
    text += '\n';
  }
  return text;
}

std::string OpReference() {
  const SpecTable& specs = SpecTable::Builtin();
  std::map<std::string_view, std::string> rules;
  for (const Rule* const rule : RuleTable::Builtin().All()) {
    rules[rule->op] += "    " + Describe(*rule) + '\n';
  }
  std::map<std::string_view, std::string> families;
  for (const std::string_view name : specs.Names()) {
    const std::vector<const OpSpec*> forms = FormsOf(specs, name);
    if (!forms.empty()) families[forms[0]->family] += DescribeOp(forms) + rules[name];
  }

  std::string text = fmt::format(R"({}
# Op reference

Each line gives a PIR op's operands, attributes and results, and after `#` its releases unless it is
in all. The indented lines are the rules that translate legacy ops to it. [ops-format.md](ops-format.md)
explains the notation, and `pirkit ops NAME` shows one op.

)",
                                 kNotice);
  for (const auto& [family, ops] : families) text += fmt::format("[{0}](#{0})\n", family);
  for (const auto& [family, ops] : families)
    text += fmt::format("\n## {}\n\n```\n{}```\n", family, ops);
  return text;
}

struct TypeStatus {
  std::string_view word;
  std::string detail;
};

void AddTranslated(std::map<std::string_view, TypeStatus>& types) {
  for (const Rule* const rule : RuleTable::Builtin().All()) {
    if (rule->direction == Direction::kExport || !rule->releases.contains(kDefaultRelease) ||
        SpecTable::Builtin().Find(rule->op, kDefaultRelease) == nullptr) {
      continue;
    }
    TypeStatus& status = types.try_emplace(rule->type, TypeStatus{"translated"}).first->second;
    const std::string target =
        fmt::format("`{}`{}", rule->op, rule->handler == Handler::kNone ? "" : " (in C++)");
    if (status.detail.find(target) != std::string::npos) continue;
    status.detail += (status.detail.empty() ? "" : " or ") + target;
  }
}

void AddRewrites(std::map<std::string_view, TypeStatus>& types, repair::Level level) {
  const bool is_upgrade = level == repair::Level::kUpgrade;
  for (const repair::Info& info : repair::All()) {
    if (info.level != level) continue;
    for (const std::string_view type : Split(info.types, " ")) {
      if (!is_upgrade && !types.contains(type)) continue;
      std::string& detail = types.try_emplace(type, TypeStatus{"upgraded"}).first->second.detail;
      detail += fmt::format("{}{} `{}`", detail.empty() ? "" : "; ",
                            is_upgrade ? "upgrade" : "correction", info.name);
    }
  }
}

void AddUnsupported(std::map<std::string_view, TypeStatus>& types) {
  std::string reason;
  for (const std::string_view line : Split(kUnsupported, "\n")) {
    if (line.starts_with("== ")) {
      reason = line.substr(3);
    } else if (!line.starts_with('#')) {
      for (const auto type : Split(line, " "))
        types.try_emplace(type, TypeStatus{"unsupported", reason});
    }
  }
}

std::string StatusTable() {
  std::map<std::string_view, TypeStatus> types;
  AddTranslated(types);
  AddRewrites(types, repair::Level::kUpgrade);
  AddRewrites(types, repair::Level::kCorrection);
  AddUnsupported(types);
  std::map<std::string_view, size_t> counts;
  std::string rows;
  for (const auto& [type, status] : types) {
    ++counts[status.word];
    rows += fmt::format("| `{}` | {} | {} |\n", type, status.word, status.detail);
  }
  return fmt::format(R"({}
# Status of legacy ops

What becomes of each legacy op type when the target is {}. [op-reference.md](op-reference.md) has the
rules, and [differences.md](differences.md) the upgrades and corrections.

| Status | Types | Meaning |
|---|--:|---|
| translated | {} | A rule maps it to a PIR op. A few rules need C++ |
| upgraded | {} | It is first rewritten to ops that have a rule |
| unsupported | {} | It is an error, unless `--keep-unknown` carries it through or `--ops` defines it |

| Legacy op | Status | How, or why not |
|---|---|---|
{})",
                     kNotice, Describe(kDefaultRelease).name, counts["translated"],
                     counts["upgraded"], counts["unsupported"], rows);
}

void RevisePage(const std::filesystem::path& page, const std::string& text,
                std::vector<Revision>& revisions) {
  if (!std::filesystem::exists(page)) {
    revisions.push_back({page, text, "a new page"});
    return;
  }
  std::string old = ReadFile(page);
  std::erase(old, '\r');
  // A page of this name that someone else wrote is theirs.
  if (StripBom(old).starts_with(kNotice) && text != StripBom(old))
    revisions.push_back({page, text, "it differs " + Diff(old, text)});
}

}  // namespace

std::vector<Revision> ReviseDocs(const std::filesystem::path& docs, std::span<const Case> cases) {
  const std::pair<std::string_view, std::string (*)()> pages[] = {{"op-reference.md", OpReference},
                                                                  {"legacy-ops.md", StatusTable}};
  std::vector<Revision> revisions;
  for (const auto& [name, write] : pages) {
    if (std::filesystem::exists(docs / name)) RevisePage(docs / name, write(), revisions);
  }
  if (!std::filesystem::exists(docs / "ops/meanings.txt")) return revisions;
  try {
    for (const auto& [name, text] : FamilyPages(docs / "ops", cases))
      RevisePage(docs / "ops" / name, fmt::format("{}\n{}", kNotice, text), revisions);
  } catch (const Error& error) {
    revisions.push_back({.path = docs / "ops", .note = error.what(), .refused = true});
  }
  return revisions;
}

}  // namespace pir::conformance
