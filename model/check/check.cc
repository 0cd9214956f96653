// Pairs the inputs, weights and outputs of two models, and runs both.
#include <pirkit/model/check.h>

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/check/gap.h"
#include "model/check/parting.h"
#include "model/run/seeded_weights.h"
#include "model/weights.h"

namespace pir {
namespace model {
namespace {

// For each port of `b`, the position of its namesake in `a`. Nothing unless each has its own.
template <typename Port>
std::optional<std::vector<size_t>> PairByName(const std::vector<Port>& a,
                                              const std::vector<Port>& b) {
  absl::flat_hash_map<std::string_view, size_t> positions;
  for (size_t i = 0; i < a.size(); ++i) {
    if (!positions.emplace(a[i].name, i).second) return std::nullopt;
  }
  std::vector<size_t> pairs;
  for (const Port& port : b) {
    const auto found = positions.extract(port.name);
    if (!found) return std::nullopt;
    pairs.push_back(found.mapped());
  }
  return pairs;
}

std::vector<size_t> FirstColumns(size_t count) {
  std::vector<size_t> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

// For each input of `a`, that of `b` which takes the same feed, or null.
std::vector<const Input*> PairInputs(const Session& a, const Session& b) {
  std::vector<const Input*> pairs;
  for (const Input& input : a.inputs()) {
    const auto namesake = std::ranges::find(b.inputs(), input.name, &Input::name);
    pairs.push_back(namesake != b.inputs().end() ? &*namesake : nullptr);
  }
  const auto is_served = [&](const Input& input) {
    return !input.is_needed || std::ranges::count(a.inputs(), input.name, &Input::name) > 0;
  };
  if (std::ranges::all_of(b.inputs(), is_served)) return pairs;
  if (a.inputs().size() != b.inputs().size()) {
    throw Error(fmt::format("the inputs match neither by name nor by column: the first model takes "
                            "{}, and this one {}",
                            a.inputs().size(), b.inputs().size()),
                {}, b.model().file.string());
  }
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = &b.inputs()[i];
  return pairs;
}

// Seeded feeds must also have the sizes that only `b` fixes.
void AdoptSizes(Session& a, std::span<const Input* const> pairs) {
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Type own = a.inputs()[i].value.type();
    const Type theirs = pairs[i] != nullptr ? pairs[i]->value.type() : Type();
    const auto fits = [](int64_t x, int64_t y) { return x == y || x < 0 || y < 0; };
    if (own && theirs && std::ranges::equal(own.dims(), theirs.dims(), fits))
      a.AddInputShape({a.inputs()[i].name, {theirs.dims().begin(), theirs.dims().end()}});
  }
}

// Seeded weights go by name. Renamed ones go in the order of their first use.
void ShareWeights(const Session& a, Session& b) {
  const auto unshared = [](const Session& session, const Session& other) {
    absl::flat_hash_map<std::string_view, bool> is_taken;
    for (const Operation* const op : other.parameters())
      is_taken[op->given_name().value_or("")] = true;
    std::vector<const Operation*> found;
    const auto visit = [&](const Operation& op) {
      for (const Value operand : op.operands()) {
        const Operation* const maker = operand.defining_op();
        if (maker != nullptr && GivesWeight(*maker) &&
            is_taken.emplace(maker->given_name().value_or(""), true).second)
          found.push_back(maker);
      }
    };
    session.program().block()->Walk(visit);
    return found;
  };
  const std::vector<const Operation*> own = unshared(a, b);
  const std::vector<const Operation*> theirs = unshared(b, a);
  const semantics::Memory memory(b.options().max_memory);
  for (const Operation* const op : b.parameters()) {
    const size_t rank = std::ranges::find(theirs, op) - theirs.begin();
    const Operation* const donor =
        rank < theirs.size() && own.size() == theirs.size() ? own[rank] : op;
    const auto weight = a.weights().find(donor->given_name().value_or(""));
    const Type type = op->result(0).type();
    const bool fits = weight != a.weights().end() && type.is_shaped() &&
                      std::ranges::equal(type.dims(), weight->second.shape(),
                                         [](int64_t x, int64_t y) { return x == y || x < 0; });
    b.weights()[std::string(op->given_name().value_or(""))] =
        fits ? memory.Cast(weight->second, type.dtype()) : DrawWeight(b, *op, memory);
  }
}

// Of the first weight that both have and that is not close; or nothing.
std::string WeightDifference(const Session& a, const Session& b) {
  for (const auto& [name, weight] : a.weights()) {
    const auto theirs = b.weights().find(name);
    if (theirs == b.weights().end()) continue;
    const Gap gap = GapBetween(weight, theirs->second);
    if (gap.count > 0)
      return fmt::format("the weight {} differs, which these outputs do not show: {}", Quote(name),
                         GapText(gap));
  }
  return {};
}

// Indices, flags and empty tensors may be equal although what they come from is not.
bool ShowsLittle(const NamedTensor& output) {
  return output.tensor.size() == 0 ||
         (!IsFloat(output.tensor.dtype()) && !IsComplex(output.tensor.dtype()));
}

CheckReport CheckSides(Side& a, Side& b, std::span<const NamedTensor> feeds) {
  const std::vector<const Input*> pairs = PairInputs(a.session, b.session);
  AdoptSizes(a.session, pairs);
  Outcome first = a.session.Compute(feeds);
  a.inputs = std::move(first.inputs);
  if (b.session.options().random_weights) ShareWeights(a.session, b.session);
  std::vector<NamedTensor> shared;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i] != nullptr && a.inputs[i] &&
        std::ranges::count(shared, pairs[i]->name, &NamedTensor::name) == 0)
      shared.push_back({pairs[i]->name, a.inputs[i]});
  }
  b.inputs = b.session.Bind(shared);
  const std::vector<NamedTensor> second = b.session.Run(b.inputs);

  CheckReport report;
  b.columns = FirstColumns(std::min(first.outputs.size(), second.size()));
  a.columns = PairByName(first.outputs, second).value_or(b.columns);
  if (first.outputs.size() < second.size())
    b.columns = PairByName(second, first.outputs).value_or(b.columns);
  for (size_t i = 0; i < a.columns.size(); ++i) {
    const NamedTensor& own = first.outputs[a.columns[i]];
    const NamedTensor& theirs = second[b.columns[i]];
    report.outputs.push_back(
        {{own.name, theirs.name}, Agreement::kSame, GapBetween(own.tensor, theirs.tensor)});
  }
  const std::string weight_difference = WeightDifference(a.session, b.session);
  const bool is_exact = std::ranges::all_of(report.outputs, IsExact, &CheckReport::Output::gap);
  if (!is_exact || !weight_difference.empty() || std::ranges::any_of(first.outputs, ShowsLittle))
    ExplainGaps(a, b, report);
  for (const CheckReport::Output& output : report.outputs)
    report.agreement = std::max(report.agreement, output.agreement);
  if (first.outputs.size() != second.size()) {
    report.agreement = Agreement::kDifferent;
    report.notes.push_back(fmt::format("the numbers of outputs differ: {} against {}",
                                       first.outputs.size(), second.size()));
  }
  if (report.agreement != Agreement::kSame) return report;
  if (is_exact && !weight_difference.empty()) report.notes.push_back(weight_difference);
  for (const auto& [name, tensor] : first.outputs) {
    if (tensor.size() == 0)
      report.notes.push_back(fmt::format("the output {} is empty on these feeds", Quote(name)));
  }
  return report;
}

}  // namespace
}  // namespace model

CheckReport Check(const Model& a, const Model& b, std::span<const NamedTensor> feeds,
                  const RunOptions& options) {
  RunOptions both = options;
  both.random_weights |= !model::HasWeights(a.weights) && !model::HasWeights(b.weights);
  model::Side first{model::Session(a, both)};
  model::Side second{model::Session(b, both)};
  CheckReport report = model::CheckSides(first, second, feeds);
  if (both.random_weights && !options.random_weights && !first.session.parameters().empty())
    report.notes.emplace_back("neither model has weights, so both ran with the same seeded ones");
  return report;
}

}  // namespace pir
