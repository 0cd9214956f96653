#include "transform/engine/search.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/core/structure.h"

namespace pir::transform {
namespace {

// With these, the time for one op has a bound whatever the goal refuses.
constexpr size_t kMostSteps = 10;
constexpr int kMostAttempts = 4000;

// Marks a place in a block, while the ops around it come and go.
class Fence {
 public:
  explicit Fence(Builder builder) : op_(builder.Create(structure::kYield, {}, {})) {}
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence() { op_->Erase(); }

  Operation& op() const { return *op_; }

 private:
  Operation* op_;
};

struct Reading {
  Operation* reader;
  size_t operand;
  Value value;
};

std::vector<Reading> ReadingsOf(const Operation& op) {
  std::vector<Reading> readings;
  for (const Value result : op.results()) {
    for (const Use& use : result.uses()) readings.push_back({use.owner(), use.index(), result});
  }
  return readings;
}

std::vector<Operation*> OpsOf(Block& block) {
  std::vector<Operation*> ops;
  for (Operation& op : block) ops.push_back(&op);
  return ops;
}

// Paddle promotes unlike operands, and an op that stands in for another may not.
bool KeepsDtypes(const Operation& op, const Results& results) {
  for (size_t i = 0; i < std::min<size_t>(results.size(), op.num_results()); ++i) {
    const Type old = op.result(i).type();
    if (old.is(TypeKind::kTensor) && results[i].type() && !op.result(i).use_empty() &&
        results[i].type().dtype() != old.dtype())
      return false;
  }
  return true;
}

}  // namespace

Search::Search(Program& program, const Goal& goal, const Patterns& lowerings,
               const Patterns& preparations, Log& log)
    : log_(log), lowering_(program, goal, log), preparing_(program, goal, unheard_) {
  lowering_.Choose(lowerings);
  preparing_.Choose(preparations);
}

void Search::Run() {
  Block& block = *lowering_.program().block();
  LowerEach(block);
  EraseDead(block, nullptr, nullptr);
}

void Search::LowerEach(Block& block) {
  for (Operation* const op : OpsOf(block)) {
    if (op->erased()) continue;
    for (size_t i = 0; i < op->num_regions(); ++i) LowerEach(op->region(i).block());
    attempts_left_ = kMostAttempts;
    Lower(*op);
    for (auto& [rule, message] : std::exchange(warnings_, {}))
      log_.Add(Severity::kWarning, rule, *op, fmt::format("{}: {}", op->name(), message));
  }
}

bool Search::Lower(Operation& op) {
  if (!lowering_.goal().refuses(op)) return true;
  for (const Pattern* const pattern : lowering_.PatternsFor(op)) {
    const Step step{pattern, op.op_name(), op.num_regions() > 0 ? &op : nullptr};
    if (op.erased() || trail_.size() == kMostSteps || attempts_left_ <= 0) break;
    if (std::ranges::count(trail_, step) != 0 || !lowering_.IsRefused(pattern->root, op)) continue;
    --attempts_left_;
    trail_.push_back(step);
    const bool is_lowered = Attempt(*pattern, op);
    trail_.pop_back();
    if (is_lowered) return true;
  }
  return false;
}

bool Search::Attempt(const Pattern& pattern, Operation& op) {
  const std::vector<Reading> readings = ReadingsOf(op);
  const Fence start(Builder::Before(op));
  const Fence end(Builder::After(op));
  const size_t earlier_warnings = warnings_.size();
  Rewriter e = lowering_.RewriterFor(op);
  Results results;
  try {
    results = pattern.apply(e);
    // An op in the form of another release is no use here.
    if (e.finished_ != nullptr || !KeepsDtypes(op, results)) results.clear();
    if (!results.empty()) results = e.HandOver(results);
  } catch (const Error&) {
    results.clear();  // The pattern does not fit this use of the op.
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i]) lowering_.ranges().Inherit(results[i], op.result(i));
  }
  const bool is_replaced = !results.empty();
  if (!e.warning_.empty()) warnings_.emplace_back(pattern.name, e.warning_);
  const bool is_lowered = (is_replaced || e.is_edited_) &&
                          LowerBetween(start.op(), end.op(), is_replaced ? op : start.op());
  if (!is_lowered && !e.is_edited_) {
    for (const Reading& reading : readings)
      reading.reader->set_operand(reading.operand, reading.value);
    while (op.next() != &end.op()) end.op().prev()->Erase();
    while (op.prev() != &start.op()) op.prev()->Erase();
    warnings_.resize(earlier_warnings);
    return false;
  }
  // The user is told of the ops of the program, and not of those on the way.
  const std::string_view change = e.note_.empty() ? pattern.change : e.note_;
  const bool is_told = trail_.size() == 1 && !change.empty();
  log_.Add(Severity::kNote, pattern.name, op,
           is_told ? fmt::format("{}: {}", op.name(), change) : "");
  if (is_replaced) op.Erase();
  return is_lowered;
}

bool Search::LowerBetween(Operation& start, const Operation& end, const Operation& replaced) {
  const auto between = [&] {
    std::vector<Operation*> ops;
    for (Operation* op = start.next(); op != &end; op = op->next()) {
      if (op != &replaced) ops.push_back(op);
    }
    return ops;
  };
  for (Operation* const op : between()) {
    if (!op->erased()) preparing_.Visit(*op);
  }
  EraseDead(*start.parent(), &start, &end, &replaced);
  const auto lower = [&](const auto& self, Operation& op) -> bool {
    for (size_t i = 0; i < op.num_regions(); ++i) {
      for (Operation* const inner : OpsOf(op.region(i).block())) {
        if (!inner->erased() && !self(self, *inner)) return false;
      }
    }
    return Lower(op);
  };
  return std::ranges::all_of(between(),
                             [&](Operation* op) { return op->erased() || lower(lower, *op); });
}

void Search::EraseDead(Block& block, const Operation* start, const Operation* end,
                       const Operation* spared) const {
  const ProgramSpecs& specs = lowering_.specs();
  for (Operation* op = end != nullptr ? end->prev() : block.last(); op != start;) {
    Operation& current = *std::exchange(op, op->prev());
    if (&current == spared) continue;
    for (size_t i = 0; i < current.num_regions(); ++i)
      EraseDead(current.region(i).block(), nullptr, nullptr);
    if (current.num_results() > 0 && current.num_regions() == 0 && current.use_empty() &&
        current.naming() == Naming::kNone && specs.Of(current) != nullptr &&
        !specs.WritesAny(current) && !specs.Has(current, Effect::kExternal))
      current.Erase();
  }
}

}  // namespace pir::transform
