#include "conformance/regen/family_pages.h"

#include <algorithm>
#include <tuple>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/core/ports.h"
#include "semantics/family.h"
#include "translate/spec/describe.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;

/// An op with its in-place form, in all releases.
struct Entry {
  std::vector<const OpSpec*> forms;
  std::string meaning;
  std::vector<const Case*> cases;
  std::string support;
};
using Entries = std::map<std::string_view, Entry>;

Entries AllEntries() {
  Entries entries;
  for (const std::string_view name : SpecTable::Builtin().Names()) {
    for (const OpSpec* const form : FormsOf(SpecTable::Builtin(), name))
      entries[form->short_name()].forms.push_back(form);
  }
  return entries;
}

Entry* FindEntry(Entries& entries, std::string_view op) {
  const std::vector<const OpSpec*> forms = FormsOf(SpecTable::Builtin(), op);
  return forms.empty() ? nullptr : &entries[forms[0]->short_name()];
}

// Each line is `NAME NAME...: SENTENCE`.
void AddMeanings(Entries& entries, const fs::path& file) {
  const std::string text = ReadFile(file);
  std::vector<Diagnostic> faults;
  const auto fault = [&](std::string message) {
    faults.push_back({.message = std::move(message), .file = file.string()});
  };
  for (const std::string_view line : Split(text, "\r\n")) {
    if (line.starts_with('#')) continue;
    const size_t colon = std::min(line.find(':'), line.size() - 1);
    for (const std::string_view name : Split(line.substr(0, colon), " ")) {
      const auto entry = entries.find(name);
      if (entry == entries.end() || !entry->second.meaning.empty()) {
        fault(Quote(name) + " is no op, or is described twice");
      } else {
        entry->second.meaning = Trim(line.substr(colon + 1));
      }
    }
  }
  for (const auto& [name, entry] : entries) {
    const auto has_kernel = [](const OpSpec* form) {
      return semantics::FindKernel(*form) != nullptr;
    };
    if (entry.meaning.empty() && std::ranges::any_of(entry.forms, has_kernel))
      fault(fmt::format("{} has a kernel; add a line that says what it computes", name));
  }
  if (!faults.empty()) throw Error(std::move(faults));
}

// The first row names the implementations. A cell is `RIGHT/TRIED`, or `-`.
void AddSupport(Entries& entries, const fs::path& file) {
  if (!fs::exists(file)) return;
  const std::string text = ReadFile(file);
  std::vector<std::string_view> titles;
  for (const std::string_view line : Split(text, "\r\n")) {
    const std::vector<std::string_view> cells = Split(line, "\t");
    if (titles.empty()) titles = cells;
    const auto entry = entries.find(cells[0]);
    if (entry == entries.end()) continue;
    std::vector<std::string> scores;
    for (size_t i = 1; i < std::min(cells.size(), titles.size()); ++i) {
      if (cells[i] != "-") scores.push_back(fmt::format("{} ({})", titles[i], cells[i]));
    }
    entry->second.support = scores.empty() ? "none of those graded" : absl::StrJoin(scores, ", ");
  }
}

std::string OneLine(const Field& tensor) {
  const std::string text = PrintTensor(DecodeTensor(tensor.bytes));
  const size_t end = text.find('\n');
  return std::string(
      Trim(text.substr(0, end) + ' ' +
           absl::StrReplaceAll(std::string(Trim(text.substr(end))), {{"\n", " / "}})));
}

// The program without its types, and with the tensors in place of its inputs and outputs.
std::string Example(const Case& test) {
  const Program program = Parse(test.request.Input("program"), {.release = test.request.release});
  const Listing listing(program, {.release = kDefaultRelease});
  const std::vector<Operation*> outputs = Outputs(program);
  std::string text;
  for (const Operation& op : *program.block()) {
    if (op.num_regions() > 0) return {};
    const std::string_view line = listing.Line(op);
    const size_t column = std::ranges::find(outputs, &op) - outputs.begin();
    const std::string name = fmt::format("{}{}", IsStored(op) ? kParamPrefix : kFeedPrefix,
                                         op.given_name().value_or(""));
    const Field* const output = FindField(test.expected.at(test.request.release).outputs,
                                          fmt::format("{}{}", kFetchPrefix, column));
    if (output != nullptr) {
      const std::string_view operand = line.substr(line.find("\" (") + 3);
      text += fmt::format("// {} is {}\n", operand.substr(0, operand.find(')')), OneLine(*output));
    } else if (const Field* const input = FindField(test.request.inputs, name)) {
      text += fmt::format("{} = {}", line.substr(0, line.find(" = ")), OneLine(*input));
      const Field* const offsets = FindField(test.request.inputs, name + "@lod");
      text += offsets != nullptr ? fmt::format(", with the offsets {}\n", OneLine(*offsets)) : "\n";
    } else {
      text += fmt::format("{}\n", line.substr(0, line.rfind(" : (")));
    }
  }
  return fmt::format("\n```\n{}```\n", text);
}

// The plainest: one that is named so, or else a short one with no empty output.
const Case* ExampleOf(std::string_view name, const std::vector<const Case*>& cases) {
  const auto rank = [&](const Case* test) {
    const std::string_view stem = std::string_view(test->name).substr(test->name.rfind('/') + 1);
    const auto is_empty = [](const Field& output) {
      return DecodeTensor(output.bytes).size() == 0;
    };
    return std::tuple(
        stem != name && stem != fmt::format("{}_basic", name), !stem.starts_with(name),
        test->pinned,
        std::ranges::any_of(test->expected.at(test->request.release).outputs, is_empty),
        test->head.size(), stem);
  };
  return cases.empty() ? nullptr : *std::ranges::min_element(cases, {}, rank);
}

std::string Section(std::string_view name, const Entry& entry) {
  std::string text = fmt::format("\n## {}\n\n{}\n\n```\n", name, entry.meaning);
  const OpSpec& first = *entry.forms[0];
  bool has_in_place_form = false;
  for (const OpSpec* const form : entry.forms) {
    has_in_place_form |= form->name != first.name;
    if (form->name != first.name) continue;
    const std::string releases = Describe(form->releases);
    text += Describe(*form) + (releases == Describe(ReleaseSet()) ? "" : "  # " + releases) + '\n';
  }
  text += "```\n\n";
  if (const auto effects = DescribeEffects(first); !effects.empty())
    text += fmt::format("- Effects: {}.\n", absl::StrJoin(effects, "; "));
  if (has_in_place_form) text += fmt::format("- In place: `{}`.\n", entry.forms.back()->name);
  std::vector<std::string> differences;
  for (const std::string& line : DescribeQuirks(first)) differences.emplace_back(Trim(line));
  if (!differences.empty())
    text +=
        fmt::format("- By release: {}.\n",
                    absl::StrReplaceAll(absl::StrJoin(differences, "; "),
                                        {{"quirk: ", ""}, {"lacks:", "no"}, {", in ", " in "}}));
  if (!entry.support.empty()) text += fmt::format("- Run by: {}.\n", entry.support);
  if (const Case* const example = ExampleOf(name, entry.cases)) {
    text += fmt::format(
        "- Example, of {}: [{}](../../golden/{}.case). {}\n{}",
        entry.cases.size() == 1 ? "one case" : fmt::format("{} cases", entry.cases.size()),
        example->name, example->name, example->purpose, Example(*example));
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> FamilyPages(const fs::path& folder,
                                               std::span<const Case> cases) {
  Entries entries = AllEntries();
  AddMeanings(entries, folder / "meanings.txt");
  AddSupport(entries, folder / "support.tsv");
  for (const Case& test : cases) {
    if (!test.HasValues()) continue;
    for (const std::string& op : SubjectsOf(test)) {
      if (Entry* const entry = FindEntry(entries, op)) entry->cases.push_back(&test);
    }
  }

  struct Page {
    std::string links;
    std::string sections;
    std::vector<std::string> others;
  };
  std::map<std::string_view, Page> families;
  for (const auto& [name, entry] : entries) {
    Page& page = families[entry.forms[0]->family];
    if (entry.meaning.empty()) {
      if (!name.ends_with("_grad")) page.others.push_back(fmt::format("`{}`", name));
      continue;
    }
    page.links +=
        fmt::format("[{}](#{})\n", name, absl::StrReplaceAll(std::string(name), {{".", ""}}));
    page.sections += Section(name, entry);
  }
  std::map<std::string, std::string> pages;
  for (const auto& [family, page] : families) {
    if (page.sections.empty()) continue;
    std::string& text = pages[fmt::format("{}.md", family)];
    text = fmt::format("# Ops: {}\n\n[What ops compute](../ops.md) explains the notation.\n\n{}{}",
                       family, page.links, page.sections);
    if (page.others.empty()) continue;
    text += fmt::format(
        "\n## Ops that pirkit does not run\n\nThe [op reference](../op-reference.md#{}) has their "
        "fields, and those of gradients.\n\n{}\n",
        family, absl::StrJoin(page.others, ",\n"));
  }
  return pages;
}

}  // namespace pir::conformance
