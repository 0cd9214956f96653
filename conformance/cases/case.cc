#include "conformance/cases/case.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <absl/strings/str_join.h>
#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/cases/encoding.h"
#include "ir/base/strings.h"
#include "ir/spec/op_spec.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

std::string PrintSection(std::string_view heading, const Field& field, std::string_view suffix) {
  const Encoded encoded = EncodeField(field);
  return fmt::format("\n--- {}{}{}{}\n{}", heading, encoded.encoding.empty() ? "" : " ",
                     encoded.encoding, suffix, encoded.body);
}

std::string PrintAnswer(const Answer& answer, std::string_view suffix) {
  std::string text;
  if (answer.status != Answer::Status::kOk) {
    text = PrintSection("error", {{}, answer.message.empty() ? "" : answer.message + '\n'}, suffix);
  } else if (answer.outputs.empty()) {
    text = PrintSection("ok", {}, suffix);
  }
  for (const Field& output : answer.outputs) {
    text += PrintSection("output " + output.name, output, suffix);
  }
  return text;
}

// Every syntax has `= "dialect.op"` or `= dialect.op`, followed by a space.
void AddPirOps(const Field& field, std::set<std::string>& ops) {
  if (field.is_binary) return;
  for (const std::string_view line : Split(field.bytes, "\n")) {
    const size_t equals = line.find(") = ");
    if (!line.starts_with('(') || equals == std::string_view::npos) continue;
    std::string_view name = line.substr(equals + 4);
    name.remove_prefix(name.starts_with('"') ? 1 : 0);
    name = name.substr(0, name.find_first_of("\" ("));
    if (name.find('.') != std::string_view::npos &&
        std::isalpha(static_cast<unsigned char>(name[0])) != 0)
      ops.emplace(name);
  }
}

void AddLegacyOps(const Field& field, std::set<std::string>& ops) {
  if (!field.is_binary) return;
  try {
    const legacy::Program program = legacy::Read(field.bytes);
    for (const legacy::Block& block : program.blocks) {
      for (const legacy::Op& op : block.ops) ops.emplace(op.type);
    }
  } catch (const Error&) {
    return;  // Weights, or a file that is damaged on purpose.
  }
}

}  // namespace

std::string Case::Origin() const { return absl::StrJoin(origin, ", "); }

bool Case::IsConfirmedBy(std::string_view implementation) const {
  return std::ranges::find(origin, implementation) != origin.end();
}

bool Case::IsInvalid() const {
  const auto own = expected.find(request.release);
  return own != expected.end() && own->second.status != Answer::Status::kOk;
}

bool Case::HasValues() const {
  const auto own = expected.find(request.release);
  return request.kind == "run" && FindField(request.inputs, "program") != nullptr &&
         own != expected.end() && !own->second.outputs.empty();
}

Request Case::RequestFor(Release release) const {
  Request copy = request;
  copy.release = release;
  return copy;
}

std::string PrintExpectations(const Case& test) {
  std::string own;
  std::string others;
  for (const auto& [release, answer] : test.expected) {
    if (release == test.request.release) {
      own = PrintAnswer(answer, "");
    } else {
      others.insert(0, PrintAnswer(answer, fmt::format(" @{}", Describe(release).name)));
    }
  }
  return own + others;
}

std::string PrintCase(const Case& test) {
  std::string head = test.head;
  const size_t start = head.find("\norigin:") + 1;
  head.replace(start, head.find('\n', start) - start, "origin: " + test.Origin());
  if (!test.unconfirmed.empty() && !test.IsConfirmedBy(kOwnOrigin)) {
    const size_t excuse = head.find("\nunconfirmed:");
    head.erase(excuse, head.find('\n', excuse + 1) - excuse);
  }
  head.erase(head.find_last_not_of('\n') + 1);
  return head + '\n' + PrintExpectations(test);
}

std::vector<std::string> LegacyOpsOf(const Case& test) {
  std::set<std::string> ops;
  for (const Field& input : test.request.inputs) AddLegacyOps(input, ops);
  return {ops.begin(), ops.end()};
}

std::vector<std::string> PirOpsOf(const Case& test) {
  std::set<std::string> ops;
  for (const Field& input : test.request.inputs) AddPirOps(input, ops);
  for (const auto& [release, answer] : test.expected) {
    for (const Field& output : answer.outputs) AddPirOps(output, ops);
  }
  return {ops.begin(), ops.end()};
}

bool IsPort(std::string_view op) {
  return op == "pd_op.data" || op == "pd_op.feed" || op == "pd_op.fetch" ||
         op == "builtin.parameter";
}

std::vector<std::string> SubjectsOf(const Case& test) {
  std::vector<std::string> ops = PirOpsOf(test);
  if (test.request.kind != "run") return ops;
  const std::string stem = test.name.substr(test.name.rfind('/') + 1) + '_';
  std::vector<std::string> subjects;
  std::string_view named;
  size_t longest = 0;
  for (const std::string& op : ops) {
    const OpSpec* const spec = SpecTable::Builtin().Find(op, test.request.release);
    std::string prefix = op.substr(op.find('.') + 1);
    if (!prefix.ends_with('_')) prefix += '_';
    if (stem.starts_with(prefix) && prefix.size() > longest) {
      named = op;
      longest = prefix.size();
    }
    const bool is_constant = spec != nullptr && spec->Has(Effect::kConstant);
    if (op.starts_with("pd_op.") && !IsPort(op) && !is_constant) subjects.push_back(op);
  }
  return named.empty() ? subjects : std::vector{std::string(named)};
}

}  // namespace pir::conformance
