#include "conformance/profiles/derive.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/profiles/evidence.h"
#include "conformance/values/model_request.h"
#include "transform/releases/meaning.h"

namespace pir::conformance {
namespace {

using transform::Condition;
using transform::Fact;
using Suspicion = Fact::Suspicion;
using FactSet = std::set<std::string>;

bool IsTypeFact(std::string_view fact) {
  // An attribute named `dtype` may be undefined, which no tensor is.
  return (fact.starts_with("dtype=") && fact != "dtype=Undefined") || fact.starts_with("rank=");
}

bool Holds(const SeenUse& use, const Condition& condition) {
  return std::ranges::all_of(condition, [&](const std::string& text) {
    return std::ranges::binary_search(use.facts, text, {}, &Fact::text);
  });
}

// The values of the facts on one subject, as a list of the profile.
std::string Listed(const FactSet& facts, std::string_view subject) {
  std::vector<std::string_view> values;
  for (const std::string_view fact : facts) {
    if (fact.starts_with(subject)) values.push_back(fact.substr(subject.size()));
  }
  return fmt::format("{}", fmt::join(values, ", "));
}

class Derivation {
 public:
  explicit Derivation(const std::vector<Evidence>& evidence) {
    for (const Evidence& test : evidence) {
      if (!test.passed) failures_.push_back(&test);
      for (const SeenUse& use : test.uses) {
        if (!test.passed) continue;
        ops_[use.op].right.push_back(&use);
        for (const Fact& fact : use.facts) ops_[use.op].seen.insert(fact.text);
      }
    }
    Dismiss([&](const SeenUse& use) { return !ops_.contains(use.op); });
    ChooseTypes();
    Blame([&](const SeenUse& use) { return Singles(use, Suspicion::kForm); }, /*takes_ties=*/true);
    // The op that a case is about comes under suspicion before those that only serve it.
    for (const bool is_subject : {true, false}) {
      for (const Suspicion suspicion : {Suspicion::kRareType, Suspicion::kRare}) {
        const auto suspects = [&](const SeenUse& use) {
          return use.is_subject == is_subject ? Singles(use, suspicion) : std::vector<Condition>();
        };
        Blame(suspects, /*takes_ties=*/true);
      }
      if (is_subject) Blame(FormsIn, /*takes_ties=*/false);
    }
    Blame([&](const SeenUse& use) { return Singles(use, Suspicion::kOrdinary); },
          /*takes_ties=*/true);
    for (const Suspicion suspicion : {Suspicion::kRare, Suspicion::kOrdinary})
      Blame([&](const SeenUse& use) { return Pairs(use, suspicion); }, /*takes_ties=*/false);
  }

  std::string Print() const {
    std::string text = fmt::format("  dtypes: {}\n  ranks: {}\nops:\n", Listed(types_, "dtype="),
                                   Listed(types_, "rank="));
    for (const auto& [name, op] : ops_) {
      text += fmt::format("  {}:\n", name);
      for (const auto& [key, subject] : {std::pair("dtypes", "dtype="), {"ranks", "rank="}}) {
        if (Listed(op.types, subject) != Listed(types_, subject))
          text += fmt::format("    {}: {}\n", key, Listed(op.types, subject));
      }
      std::vector<std::string> exceptions;
      for (const Condition& condition : op.exceptions)
        exceptions.push_back(fmt::format("{}", fmt::join(condition, " ")));
      if (!exceptions.empty()) text += fmt::format("    except: {}\n", fmt::join(exceptions, ", "));
      for (const std::string& cause : op.causes) text += fmt::format("    # {}\n", cause);
    }
    if (!failures_.empty()) text += "\n# No fact tells these failures from the passed cases:\n";
    for (const Evidence* const test : failures_) text += fmt::format("#   {}\n", test->name);
    return text;
  }

 private:
  struct Op {
    std::vector<const SeenUse*> right;
    /// The facts of those uses.
    FactSet seen;
    FactSet types;
    std::vector<Condition> exceptions;
    std::vector<std::string> causes;
  };
  struct Suspect {
    std::set<std::string_view> cases;
    bool is_subject = false;
  };
  using Suspects = std::map<std::pair<std::string, Condition>, Suspect>;

  void Dismiss(const std::function<bool(const SeenUse&)>& explains) {
    std::erase_if(failures_,
                  [&](const Evidence* test) { return std::ranges::any_of(test->uses, explains); });
  }

  // A dtype or a rank that no case tries on an op is trusted only if it is right on nearly all ops.
  // Needless distrust costs a cast or a reshape, and blind trust a wrong result.
  void ChooseTypes() {
    constexpr size_t kRightPerWrong = 4;
    std::map<std::string, FactSet> right_in;
    std::map<std::string, FactSet> wrong_in;
    for (const auto& [name, op] : ops_) {
      for (const std::string& fact : op.seen) right_in[fact].insert(name);
    }
    for (const Evidence* const test : failures_) {
      for (const SeenUse& use : test->uses) {
        for (const Fact& fact : use.facts) {
          if (use.is_subject && !ops_.at(use.op).seen.contains(fact.text))
            wrong_in[fact.text].insert(use.op);
        }
      }
    }
    for (const auto& [fact, ops] : right_in) {
      if (IsTypeFact(fact) && ops.size() > kRightPerWrong * wrong_in[fact].size())
        types_.insert(fact);
    }
    for (int rank = 1; rank <= transform::kHighestRank; ++rank) {
      const std::string fact = fmt::format("rank={}", rank);
      if (right_in[fact].size() >= wrong_in[fact].size()) types_.insert(fact);
    }
    for (auto& [name, op] : ops_) {
      op.types = types_;
      std::ranges::copy_if(op.seen, std::inserter(op.types, op.types.end()), IsTypeFact);
    }
    Dismiss([&](const SeenUse& use) {
      return std::ranges::any_of(use.facts, [&](const Fact& fact) {
        return IsTypeFact(fact.text) && !ops_.at(use.op).types.contains(fact.text);
      });
    });
  }

  std::vector<Condition> Singles(const SeenUse& use, Suspicion suspicion) const {
    std::vector<Condition> conditions;
    for (const Fact& fact : use.facts) {
      if (fact.suspicion == suspicion && !ops_.at(use.op).seen.contains(fact.text))
        conditions.push_back({fact.text});
    }
    return conditions;
  }

  // A form describes a fault, so it counts even where some case with it has passed by luck.
  static std::vector<Condition> FormsIn(const SeenUse& use) {
    std::vector<Condition> conditions;
    for (const Fact& fact : use.facts) {
      if (use.is_subject && fact.suspicion == Suspicion::kForm) conditions.push_back({fact.text});
    }
    return conditions;
  }

  // One fact of a pair is rare, and the other no more common than `suspicion`.
  std::vector<Condition> Pairs(const SeenUse& use, Suspicion suspicion) const {
    std::vector<Condition> conditions;
    for (const Fact& first : use.facts) {
      for (const Fact& second : use.facts) {
        if (first.suspicion > Suspicion::kRare || second.suspicion > suspicion) continue;
        const Condition both = {first.text, second.text};
        if (std::ranges::none_of(ops_.at(use.op).right,
                                 [&](const SeenUse* right) { return Holds(*right, both); }))
          conditions.push_back(both);
      }
    }
    return conditions;
  }

  // Takes the condition that explains the most failures, until none explains any.
  void Blame(const std::function<std::vector<Condition>(const SeenUse&)>& suspects_in,
             bool takes_ties) {
    Suspects suspects;
    for (const Evidence* const test : failures_) {
      for (const SeenUse& use : test->uses) {
        for (const Condition& condition : suspects_in(use)) {
          Suspect& suspect = suspects[{use.op, condition}];
          suspect.cases.insert(test->name);
          suspect.is_subject |= use.is_subject;
        }
      }
    }
    while (!suspects.empty()) {
      const auto [key, best] = *std::ranges::max_element(suspects, {}, [](const auto& entry) {
        return std::pair(entry.second.cases.size(), entry.second.is_subject);
      });
      for (const auto& [other, suspect] : suspects) {
        // The cases cannot tell such conditions apart, so none of them is known to be right.
        if (other == key || (takes_ties && other.first == key.first && suspect.cases == best.cases))
          Except(ops_.at(other.first), other.second, *best.cases.begin());
      }
      for (const std::string_view name : best.cases) {
        std::erase_if(failures_, [&](const Evidence* test) { return test->name == name; });
        for (auto& entry : suspects) entry.second.cases.erase(name);
      }
      std::erase_if(suspects, [](const auto& entry) { return entry.second.cases.empty(); });
    }
  }

  static void Except(Op& op, const Condition& condition, std::string_view test) {
    if (condition.size() == 1 && IsTypeFact(condition[0])) {
      op.types.erase(condition[0]);
    } else {
      op.exceptions.push_back(condition);
    }
    op.causes.push_back(fmt::format("{}: {}", fmt::join(condition, " "), test));
  }

  /// Those of which some use was right.
  std::map<std::string, Op> ops_;
  FactSet types_;
  /// The failures that nothing explains yet.
  std::vector<const Evidence*> failures_;
};

std::string YamlString(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text)
    quoted += c == '\'' ? "''" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  return quoted + "'";
}

}  // namespace

std::string DeriveProfile(const transform::Profile& runtime, std::span<const Case> cases,
                          std::span<const CaseResult> results) {
  std::vector<Evidence> evidence;
  for (const CaseResult& result : results) {
    const auto test = std::ranges::lower_bound(cases, result.name, {}, &Case::name);
    if (test == cases.end() || test->name != result.name) continue;
    if (std::optional<Evidence> shown = EvidenceOf(*test, result, runtime.release))
      evidence.push_back(*std::move(shown));
  }
  if (std::ranges::none_of(evidence, &Evidence::passed))
    throw Error(fmt::format("{} passed no value case, so it has no profile", runtime.title));
  return fmt::format(
      "# Derived from the results of pirkit's value cases. A comment names a case that failed.\n"
      "version: 1\nruntime:\n  name: {}\n  title: {}\n  version: {}\n  release: {}\n{}",
      YamlString(runtime.name), YamlString(runtime.title), YamlString(runtime.version),
      Describe(runtime.release).name, Derivation(evidence).Print());
}

std::string DeriveProfile(std::span<const Case> cases, const RunResult& run) {
  const Hello& hello = run.hello;
  const Release own = hello.releases.at(0);
  const Release release = FormatFor(hello, own) != "json" ? transform::kLegacyMeaning
                          : transform::HasJson(own)       ? own
                                                          : kDefaultRelease;
  return DeriveProfile({hello.name, hello.name, hello.version, release}, cases, run.cases);
}

}  // namespace pir::conformance
