#include "translate/legacy/spelling.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "translate/legacy/document.h"

namespace pir::legacy {
namespace {

constexpr int64_t kFirstOfPaddle2 = 2000000;

// A development build writes 0.
bool IsOfPaddle1(const wire::Program& program) {
  return program.version().number() > 0 && program.version().number() < kFirstOfPaddle2;
}

template <typename Slots>
NameSet FilledSlots(const Slots& slots) {
  NameSet names;
  for (const wire::Slot& slot : slots) {
    if (!slot.variables().empty()) names.insert(slot.name());
  }
  return names;
}

struct Spelling {
  explicit Spelling(const wire::Op& op)
      : inputs(FilledSlots(op.inputs())), outputs(FilledSlots(op.outputs())) {
    for (const wire::Attribute& attribute : op.attributes())
      attributes.emplace(attribute.name(), attribute.kind());
  }
  bool operator==(const Spelling&) const = default;

  NameSet inputs;
  NameSet outputs;
  /// Their kinds, by name.
  std::map<std::string, int32_t> attributes;
};

// What an op lacks of an exported one.
struct Gap {
  /// Null if no exported op has its type and its inputs.
  const wire::Op* sample = nullptr;
  std::vector<std::string> attributes = {};
  std::vector<std::string> outputs = {};

  size_t size() const { return attributes.size() + outputs.size(); }
};

class Samples {
 public:
  explicit Samples(std::string_view exported) : document_(exported) {
    for (const wire::Block& block : document_.program().blocks()) {
      for (const wire::Variable& variable : block.variables())
        variables_.emplace(variable.name(), &variable);
      for (const wire::Op& op : block.ops()) {
        std::vector<Sample>& known = by_type_[op.type()];
        Spelling spelling(op);
        if (std::ranges::count(known, spelling, &Sample::first) == 0)
          known.emplace_back(std::move(spelling), &op);
      }
    }
  }

  /// Null for the name that stands for a variable that is left out.
  const wire::Variable* Declaration(const std::string& name) const {
    const auto found = variables_.find(name);
    return found != variables_.end() ? found->second : nullptr;
  }

  Gap SmallestGap(const wire::Op& op) const {
    Gap smallest;
    const auto found = by_type_.find(op.type());
    if (found == by_type_.end()) return smallest;
    const Spelling own(op);
    for (const auto& [spelling, sample] : found->second) {
      if (spelling.inputs != own.inputs) continue;
      Gap gap{sample};
      for (const auto& [name, kind] : spelling.attributes) {
        if (!own.attributes.contains(name) || own.attributes.at(name) != kind)
          gap.attributes.push_back(name);
      }
      std::ranges::set_difference(spelling.outputs, own.outputs, std::back_inserter(gap.outputs));
      if (smallest.sample == nullptr || gap.size() < smallest.size()) smallest = std::move(gap);
    }
    return smallest;
  }

 private:
  using Sample = std::pair<Spelling, const wire::Op*>;

  Document document_;
  std::map<std::string, std::vector<Sample>> by_type_;
  std::map<std::string, const wire::Variable*> variables_;
};

// The entry of that name in a list of attributes or slots. It is added if there is none.
template <typename List>
auto& EntryNamed(List& list, const std::string& name) {
  for (auto& entry : list) {
    if (entry.name() == name) return entry;
  }
  auto& added = *list.Add();
  added.set_name(name);
  return added;
}

}  // namespace

std::string SpellingDifference(std::string_view own, std::string_view exported) {
  Document document(own);
  if (IsOfPaddle1(document.program())) return "the file says that Paddle 1 wrote it";
  const Samples samples(exported);
  for (const wire::Block& block : document.program().blocks()) {
    for (const wire::Op& op : block.ops()) {
      const Gap gap = samples.SmallestGap(op);
      if (gap.sample == nullptr) return fmt::format("{} is written in another form", op.type());
      if (!gap.attributes.empty())
        return fmt::format("{} gets the attribute {}", op.type(), gap.attributes[0]);
      if (!gap.outputs.empty())
        return fmt::format("{} gets the output {}", op.type(), gap.outputs[0]);
    }
  }
  return "";
}

std::string SpelledAs(std::string_view own, std::string_view exported) {
  Document document(own);
  // A later version would also change a reader's rules for tensors of rank 0.
  if (IsOfPaddle1(document.program()))
    document.program().mutable_version()->set_number(kFirstOfPaddle2);
  const Samples samples(exported);
  NameSet taken = document.Names();
  for (wire::Block& block : *document.program().mutable_blocks()) {
    for (wire::Op& op : *block.mutable_ops()) {
      const Gap gap = samples.SmallestGap(op);
      if (gap.size() == 0) continue;
      for (const wire::Attribute& attribute : gap.sample->attributes()) {
        if (std::ranges::count(gap.attributes, attribute.name()) != 0)
          EntryNamed(*op.mutable_attributes(), attribute.name()) = attribute;
      }
      for (const wire::Slot& slot : gap.sample->outputs()) {
        if (std::ranges::count(gap.outputs, slot.name()) == 0) continue;
        const wire::Variable* const like = samples.Declaration(slot.variables(0));
        if (like == nullptr) continue;
        wire::Variable& variable = *block.add_variables();
        variable = *like;
        variable.set_name(FreshName(slot.name(), taken));
        EntryNamed(*op.mutable_outputs(), slot.name()).add_variables(variable.name());
      }
    }
  }
  return document.Write();
}

}  // namespace pir::legacy
