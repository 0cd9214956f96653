// Lowerings of `rnn`, in stages: to single layers, to forward passes that give only their outputs,
// and to the steps of such a pass. Tensors are [step, batch, feature].
#include <algorithm>
#include <limits>
#include <optional>

#include "ir/core/structure.h"
#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

constexpr size_t kStates = 2;  // The index of that result.

// One direction of one layer.
struct Pass {
  /// The weights of the input and of the state, and then their biases.
  Terms weights;
  /// The hidden state at the start, and an LSTM's cell. Each has one step.
  Terms first;

  Term InputGates(const Term& x) const { return x.Times(weights[0], true) + weights[2]; }
  Term StateGates(const Term& hidden) const { return hidden.Times(weights[1], true) + weights[3]; }
};

int64_t Directions(const Rewriter& e) { return e.Get("is_bidirec").as_bool() ? 2 : 1; }

Term StepsOf(const Term& x, int64_t first, int64_t count) {
  return x.Size(0).Is(count) ? x : x.Slice(0, first, first + count);
}

// `count` passes from `index` on, with their weights in the order that `rnn` takes.
Pass PassesOf(Rewriter& e, int64_t index, int64_t count = 1) {
  const Terms weights = ItemsOf(e, e.Optional("weight_list"));
  const int64_t passes = e.Get("num_layers").as_int() * Directions(e);
  const Terms states = ItemsOf(e, e.Optional("pre_state"));
  if (passes < 1 || std::ssize(weights) != 4 * passes ||
      states.size() != (e.Get("mode").as_string() == "LSTM" ? 2U : 1U))
    throw Error("its weights or states do not suit its layers");
  Pass pass;
  for (const int64_t start : {2 * index, 2 * (passes + index)}) {
    const auto first = weights.begin() + start;
    pass.weights.insert(pass.weights.end(), first, first + (2 * count));
  }
  for (const Term& state : states) pass.first.push_back(StepsOf(state, index, count));
  return pass;
}

Value ListOf(Rewriter& e, const Terms& terms) {
  Results values;
  for (const Term& term : terms) values.push_back(term.value());
  return e.List(values);
}

// An `rnn` of one layer.
Results Layer(Rewriter& e, const Term& x, const Pass& pass, Value lengths) {
  const int64_t directions = std::ssize(pass.weights) / 4;
  const Value first = ListOf(e, pass.first);
  std::vector<Type> types = e.op().result_types();
  Dims dims(x.value().type().dims().begin(), x.value().type().dims().end());
  dims.back() = e.Get("hidden_size").as_int() * directions;
  types[0] = Type::Tensor(e.context(), x.dtype(), dims);
  types[kStates] = first.type();
  // A .pdmodel has one variable for the dropout state, and a reader makes it with this type.
  if (IsGiven(e, "dropout_state_in")) types[1] = e.Optional("dropout_state_in").type();
  return e.Variant(
      "rnn", {x.value(), first, ListOf(e, pass.weights), lengths, e.Optional("dropout_state_in")},
      {{"num_layers", int64_t{1}},
       {"is_bidirec", directions == 2},
       {"input_size", x.Size(2).known()},
       {"dropout_prob", 0.0}},
      types);
}

bool IsStateRead(const Rewriter& e, size_t index) {
  const auto uses = e.op().result(kStates).uses();
  return std::any_of(uses.begin(), uses.end(), [&](const Use& use) {
    const Operation& reader = *use.owner();
    return reader.name() != structure::kSplit ||
           (index < reader.num_results() && !reader.result(index).use_empty());
  });
}

// `last[i]` holds the parts of a last state. The first state stands in for one that nothing reads.
Results WithStates(Rewriter& e, const Term& out, const std::vector<Terms>& last) {
  Terms states = ItemsOf(e, e.Optional("pre_state"));
  for (size_t i = 0; i < states.size(); ++i) {
    if (IsStateRead(e, i)) states[i] = Concat(last[i], 0);
  }
  return {out.value(), Value(), ListOf(e, states)};
}

Results LayerByLayer(Rewriter& e) {
  const int64_t count = e.Get("num_layers").as_int();
  if (count < 2 || (!e.Get("is_test").as_bool() && e.Get("dropout_prob").as_double() != 0))
    return {};
  Term x = InputOf(e, "x");
  std::vector<Terms> last(2);
  for (int64_t layer = 0; layer < count; ++layer) {
    const Results results = Layer(e, x, PassesOf(e, layer * Directions(e), Directions(e)),
                                  e.Optional("sequence_length"));
    x = Term(e, results[0]);
    const Terms states = ItemsOf(e, results[kStates]);
    for (size_t i = 0; i < states.size(); ++i) last[i].push_back(states[i]);
  }
  return WithStates(e, x, last);
}

// Which steps belong to each sequence of a batch.
class Timeline {
 public:
  explicit Timeline(Rewriter& e) : e_(e), x_(InputOf(e, "x")) {
    if (!IsGiven(e, "sequence_length")) return;
    const Term lengths = InputOf(e, "sequence_length").As(DataType::kFloat32);
    lengths_ = lengths.AtLeast(0).AtMost(lengths.Like(x_.Size(0))).Along(1, 3);
  }

  /// Zeros take the place of the steps past a sequence's end.
  Term Masked(const Term& x) const {
    return lengths_ ? x * Steps().Below(*lengths_).As(x.dtype()) : x;
  }
  /// Each sequence starts with its last step.
  Term Reversed(const Term& x) const {
    if (!lengths_) return x.Apply("flip", {{"axis", Dims{0}}});
    return At(x, (*lengths_ - 1 - Steps()).AtLeast(0)).Reshape(x.Sizes());
  }
  /// The state after the last step, given `first` and those after each step.
  Term Last(const Term& first, const Term& states) const {
    if (!lengths_) return states.Slice(0, -1, std::numeric_limits<int32_t>::max());
    return At(Concat({first, states}, 0), *lengths_).Reshape({1, -1, states.Size(2)});
  }

 private:
  Term Steps() const { return Counting(e_, x_.Size(0)).Along(0, 3); }
  Term At(const Term& x, const Term& steps) const {
    const Term rows = (steps * steps.Like(x_.Size(1))) + Counting(e_, x_.Size(1)).Along(1, 3);
    return x.Reshape({-1, x.Size(2)}).Take(0, rows.Reshape({-1}));
  }

  Rewriter& e_;
  Term x_;
  std::optional<Term> lengths_;
};

// An LSTM's gates are input, forget, candidate and output. A GRU's are reset, update and candidate.
Term Gate(const Term& gates, int64_t index) {
  const int64_t size = gates.rewriter().Get("hidden_size").as_int();
  return gates.Slice(2, index * size, (index + 1) * size);
}

Term Intake(const Term& gates) {
  return Gate(gates, 0).Apply("sigmoid") * Gate(gates, 2).Apply("tanh");
}

// With the outputs at hand, all gates are known at once. The last cell is the sum of what each step
// took in, times what the later steps kept of it.
Term LastCell(const Timeline& timeline, const Pass& pass, const Term& x, const Term& out) {
  Rewriter& e = x.rewriter();
  const Term earlier = Concat({pass.first[0], out}, 0).Slice(0, 0, -1);
  const Term gates = pass.InputGates(x) + pass.StateGates(earlier);
  constexpr double kLeastKept = 1e-30;
  const Term kept =
      timeline.Masked(Gate(gates, 1).Apply("sigmoid").AtLeast(kLeastKept).Apply("log"));
  const Term from_here(
      e, e.Emit("cumsum", {kept.value(), e.Scalar(0, DataType::kInt32)}, {{"reverse", true}}));
  const Term intakes = Concat({pass.first[1], timeline.Masked(Intake(gates))}, 0);
  return (intakes * from_here.Pad(0, 0, 1).Apply("exp")).Reduced("sum", 0, true);
}

bool IsBarePass(const Rewriter& e) {
  return e.Get("num_layers").as_int() == 1 && Directions(e) == 1 &&
         !IsGiven(e, "sequence_length") && e.op().result(kStates).use_empty();
}

Results PassByPass(Rewriter& e) {
  if (e.Get("num_layers").as_int() != 1 || IsBarePass(e)) return {};
  const Timeline timeline(e);
  Terms outs;
  std::vector<Terms> last(2);
  for (int64_t direction = 0; direction < Directions(e); ++direction) {
    const Pass pass = PassesOf(e, direction);
    const Term x = direction == 0 ? InputOf(e, "x") : timeline.Reversed(InputOf(e, "x"));
    const Term out(e, Layer(e, x, pass, Value())[0]);
    outs.push_back(timeline.Masked(direction == 0 ? out : timeline.Reversed(out)));
    last[0].push_back(timeline.Last(pass.first[0], out));
    if (pass.first.size() == 2) last[1].push_back(LastCell(timeline, pass, x, out));
  }
  return WithStates(e, Concat(outs, 2), last);
}

// The states after one step, given the input's part in its gates.
Terms Step(const Pass& pass, const Term& input, const Terms& states) {
  const std::string_view mode = input.rewriter().Get("mode").as_string();
  const Term recurrent = pass.StateGates(states[0]);
  const Term gates = input + recurrent;
  if (mode == "LSTM") {
    const Term cell = (Gate(gates, 1).Apply("sigmoid") * states[1]) + Intake(gates);
    return {Gate(gates, 3).Apply("sigmoid") * cell.Apply("tanh"), cell};
  }
  if (mode != "GRU") return {gates.Apply(mode == "RNN_RELU" ? "relu" : "tanh")};
  const Term reset = Gate(gates, 0).Apply("sigmoid");
  const Term candidate = (Gate(input, 2) + (reset * Gate(recurrent, 2))).Apply("tanh");
  return {candidate + (Gate(gates, 1).Apply("sigmoid") * (states[0] - candidate))};
}

Results Unrolled(Rewriter& e) {
  constexpr int64_t kMostSteps = 128;
  const Term x = InputOf(e, "x");
  const int64_t count = x.Size(0).known();
  if (!IsBarePass(e) || count < 1 || count > kMostSteps) return {};
  const Pass pass = PassesOf(e, 0);
  const Term inputs = pass.InputGates(x);
  Terms states = pass.first;
  Terms outs;
  for (int64_t step = 0; step < count; ++step) {
    states = Step(pass, StepsOf(inputs, step, 1), states);
    outs.push_back(states[0]);
  }
  return {Concat(outs, 0).value()};
}

// The outputs are pushed in at the end of a tensor that keeps its shape.
Results Looped(Rewriter& e) {
  if (!IsBarePass(e)) return {};
  const Pass pass = PassesOf(e, 0);
  const Term inputs = pass.InputGates(InputOf(e, "x"));
  const Term zero = Vector(e, {0}, DataType::kFloat32);
  const Term count = zero.Like(inputs.Size(0));
  Terms values = {zero, Gate(inputs, 0)};
  values.insert(values.end(), pass.first.begin(), pass.first.end());
  const Terms last = Repeat(zero.With("less_than", count), values, [&](const Terms& now) {
    const Terms states = Step(pass, inputs.Take(0, now[0]), {now.begin() + 2, now.end()});
    const Term outs =
        Concat({now[1], states[0]}, 0).Slice(0, 1, std::numeric_limits<int32_t>::max());
    const Term step = now[0] + 1;
    Terms next = {step.With("less_than", count), step, outs};
    next.insert(next.end(), states.begin(), states.end());
    return next;
  });
  return {last[1].value()};
}

}  // namespace

Patterns RecurrentLowerings() {
  return {
      {"rnn-layers", Refused("rnn"), "rewritten layer by layer", LayerByLayer},
      {"rnn-passes", Refused("rnn"), "rewritten as a forward pass for each direction", PassByPass},
      {"rnn-steps", Refused("rnn"), "rewritten step by step", Unrolled},
      {"rnn-loop", Refused("rnn"), "rewritten as a loop over its steps", Looped},
  };
}

}  // namespace pir::transform::layers
