// Recurrent layers, over padded batches and over sequences with offsets.
#include <algorithm>
#include <cmath>
#include <random>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/dense.h"
#include "semantics/kernels/offsets.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::recurrent {
namespace {

void InferRnn(Query& op) {
  const Sizes input = op.Shape(0, 3, 3);
  if (input[2] != op.Int("input_size")) {
    Fail("V320", fmt::format("{} does not end in input_size, {}", op.Describe(0),
                             Str(op.Int("input_size"))));
  }
  op.Set({input[0], input[1], op.Int("hidden_size") * (op.Flag("is_bidirec") ? 2 : 1)});
  if (op.Has("pre_state")) op.SetLike(2, 1);
}

// The layers over sequences with offsets. Each argument is a result's width, in hidden sizes.
void InferGates(Query& op) {
  const Size steps = op.Shape(0, 2, 2)[0];
  const Size hidden = op.Shape(op.Operand("weight"), 2, 2)[0];
  for (size_t i = 0; i < op.arguments().size(); ++i) {
    op.Set(i, {steps, hidden * (op.arguments()[i][0] - '0')});
  }
}

// A sequence's turn: which it is, and the row that it reads and writes.
struct Turn {
  int64_t sequence;
  int64_t row;
};
// The turns that are taken together, step by step.
using Schedule = std::vector<std::vector<Turn>>;

// A sequence's rows follow each other at the distance `stride`.
Schedule ScheduleOf(const Sequences& sequences, bool is_reverse, int64_t stride = 1) {
  Schedule steps;
  for (int64_t i = 0; i < std::ssize(sequences); ++i) {
    const int64_t length = sequences[i].size();
    steps.resize(std::max<int64_t>(length, std::ssize(steps)));
    for (int64_t t = 0; t < length; ++t)
      steps[t].push_back({i, sequences[i].first + (is_reverse ? length - 1 - t : t) * stride});
  }
  return steps;
}

// One direction of one layer of `rnn`.
struct Pass {
  /// The input's part in the gates.
  Array<const double> input;
  Tensor weight;
  Tensor bias;
  Array<double> hidden;
  Array<double> cell;
};

// An LSTM's gates are input, forget, candidate and output. A GRU's are reset, update and candidate.
void RunPass(const Call& op, const Pass& pass, const Schedule& steps, const Array<double>& out,
             int64_t column) {
  const std::string_view mode = op.Text("mode");
  const bool is_lstm = mode == "LSTM";
  const bool is_gru = mode == "GRU";
  const Activation plain = ActivationNamed(mode == "RNN_RELU" ? "relu" : "tanh");
  const int64_t size = pass.hidden.dim(1);
  for (const std::vector<Turn>& step : steps) {
    const Array<double> recurrent = Affine(op, pass.hidden.tensor(), pass.weight, pass.bias, true);
    for (const Turn turn : step) {
      for (int64_t i = 0; i < size; ++i) {
        const auto from_input = [&](int gate) { return pass.input(turn.row, gate * size + i); };
        const auto from_state = [&](int gate) { return recurrent(turn.sequence, gate * size + i); };
        const auto both = [&](int gate) { return from_input(gate) + from_state(gate); };
        double& hidden = pass.hidden(turn.sequence, i);
        if (is_lstm) {
          double& cell = pass.cell(turn.sequence, i);
          cell = Logistic(both(1)) * cell + Logistic(both(0)) * std::tanh(both(2));
          hidden = Logistic(both(3)) * std::tanh(cell);
        } else if (is_gru) {
          hidden = std::lerp(std::tanh(from_input(2) + Logistic(both(0)) * from_state(2)), hidden,
                             Logistic(both(1)));
        } else {
          hidden = plain(both(0));
        }
        out(turn.row, column + i) = hidden;
      }
    }
  }
}

// The part of `states` at one index of its first axis. It shares the elements.
Array<double> Layer(const Array<double>& states, int64_t index) {
  return {{states.dim(1), states.dim(2)},
          {states.elements(),
           states.begin() + Checked(index, states.dim(0)) * states.dim(1) * states.dim(2)}};
}

void DropOut(const Call& op, const Array<double>& x) {
  const double chance = op.Flag("is_test") ? 0 : op.Real("dropout_prob");
  if (chance == 0) return;
  std::uniform_real_distribution<double> draw;
  for (double& element : x)
    element = draw(op.machine().random) < chance ? 0 : element / (1 - chance);
}

// The list holds two weights for each pass, and then two biases for each. Time is the first axis.
void Rnn(Call& op) {
  const Dims shape = op.ResultShape();
  const int64_t batch = shape[1];
  if (shape[2] == 0) throw Error("hidden_size must be positive");
  const int64_t directions = op.Flag("is_bidirec") ? 2 : 1;
  const int64_t passes = op.Int("num_layers") * directions;
  const std::vector<Tensor>& weights = op.Items("weight_list");
  if (passes < 1 || std::ssize(weights) != 4 * passes)
    throw Error(fmt::format("it needs {} weights and biases, not {}", 4 * passes, weights.size()));
  std::vector<Array<double>> states;
  for (const Tensor& state : op.Items("pre_state"))
    states.push_back(op.Copy<double>(state).Reshaped({passes, batch, op.Int("hidden_size")}));
  if (states.size() < (op.Text("mode") == "LSTM" ? 2U : 1U))
    throw Error("pre_state has too few tensors");

  const Array<const int64_t> lengths = op.Has("sequence_length")
                                           ? op.As<int64_t>("sequence_length")
                                           : op.New<int64_t>({batch}, shape[0]);
  Sequences sequences;
  for (int64_t i = 0; i < batch; ++i)
    sequences.push_back({i, i + std::clamp<int64_t>(lengths[i], 0, shape[0])});
  Tensor x = op.Input().Reshaped({shape[0] * batch, op.Input().shape()[2]});
  for (int64_t first = 0; first < passes; first += directions) {
    const Array<double> out = op.New<double>({shape[0] * batch, shape[2]});
    for (int64_t i = first; i < first + directions; ++i) {
      const Pass pass = {Affine(op, x, weights[2 * i], weights[2 * (passes + i)], true),
                         weights[2 * i + 1], weights[2 * (passes + i) + 1],
                         Layer(states.front(), i), Layer(states.back(), i)};
      RunPass(op, pass, ScheduleOf(sequences, i > first, batch), out,
              (i - first) * pass.hidden.dim(1));
    }
    if (first + directions < passes) DropOut(op, out);
    x = out.tensor();
  }
  op.Set(op.Cast(x, op.ResultDtype()).Reshaped(shape));
  std::vector<Tensor> last;
  for (const Array<double>& state : states)
    last.push_back(op.Cast(state.tensor(), op.ResultDtype()));
  op.Set(2, std::move(last));
}

// The first state of each sequence: that operand, or zeros.
Array<double> FirstState(const Call& op, Field field, int64_t sequences, int64_t size) {
  return op.Has(field) ? op.Copy<double>(op.Input(field)).Reshaped({sequences, size})
                       : op.New<double>({sequences, size});
}

// Gives a result the offsets of the first operand.
void SetSequences(Call& op, size_t index, const Array<double>& rows) {
  op.Set(index, WithLod(op.Cast(rows.tensor(), op.ResultDtype(index)), op.Input().lod()));
}

int64_t HiddenSize(const Tensor& weight, int64_t gates) {
  const Dims& shape = weight.shape();
  if (shape.size() != 2 || shape[1] != gates * shape[0])
    throw Error(fmt::format("its weight {} must be {} times as wide as high", Str(shape), gates));
  return shape[0];
}

// The GRU of the older layers. Its gates are update, reset and candidate.
class Gru {
 public:
  /// The weight is stored as two matrices: one for both gates, and then the candidate's.
  Gru(const Call& op, const Tensor& weight, Activation gate, Activation candidate)
      : op_(op),
        size_(HiddenSize(weight, 3)),
        gate_(gate),
        candidate_(candidate),
        gate_weight_(op.Strided(weight, {size_, 2 * size_}, {2 * size_, 1})),
        candidate_weight_(op.Strided(weight, {size_, size_}, {size_, 1}, 2 * size_ * size_)) {}

  int64_t size() const { return size_; }

  /// Turns the input's part in `gates` into their values, and renews `hidden`. Gives the old state
  /// times the reset gate.
  Array<double> Step(const std::vector<Turn>& turns, const Array<double>& gates,
                     const Array<double>& hidden) const {
    const Array<double> recurrent = Affine(op_, hidden.tensor(), gate_weight_);
    const Array<double> reset = op_.New<double>(hidden.shape());
    for (const auto [sequence, row] : turns) {
      for (int64_t i = 0; i < 2 * size_; ++i)
        gates(row, i) = gate_(gates(row, i) + recurrent(sequence, i));
      for (int64_t i = 0; i < size_; ++i)
        reset(sequence, i) = gates(row, size_ + i) * hidden(sequence, i);
    }
    const Array<double> proposed = Affine(op_, reset.tensor(), candidate_weight_);
    const bool update_keeps = op_.Flag("origin_mode");
    for (const auto [sequence, row] : turns) {
      for (int64_t i = 0; i < size_; ++i) {
        double& candidate = gates(row, 2 * size_ + i);
        candidate = candidate_(candidate + proposed(sequence, i));
        hidden(sequence, i) = std::lerp(hidden(sequence, i), candidate,
                                        update_keeps ? 1 - gates(row, i) : gates(row, i));
      }
    }
    return reset;
  }

 private:
  const Call& op_;
  int64_t size_;
  Activation gate_;
  Activation candidate_;
  Tensor gate_weight_;
  Tensor candidate_weight_;
};

// Adds the start of the operand `bias` to each row.
Array<double> Biased(const Call& op, const Tensor& x) {
  const Array<double> sum = op.Copy<double>(x);
  if (!op.Has("bias")) return sum;
  const auto bias = op.As<double>("bias");
  const int64_t width = sum.dim(1);
  for (int64_t first = 0; first < sum.size(); first += width) {
    for (int64_t i = 0; i < width; ++i) sum[first + i] += bias[i];
  }
  return sum;
}

Array<double> RunGru(const Call& op, const Array<double>& gates, const Tensor& weight) {
  const Gru gru(op, weight, ActivationNamed(op.Text("gate_activation")),
                ActivationNamed(op.Text("activation")));
  const Sequences sequences = SequencesOf(op.Input());
  const Array<double> hidden = FirstState(op, "h0", std::ssize(sequences), gru.size());
  const Array<double> out = op.New<double>({gates.dim(0), gru.size()});
  for (const std::vector<Turn>& step : ScheduleOf(sequences, op.Flag("is_reverse"))) {
    gru.Step(step, gates, hidden);
    for (const auto [sequence, row] : step) {
      for (int64_t i = 0; i < gru.size(); ++i) out(row, i) = hidden(sequence, i);
    }
  }
  return out;
}

void SequenceGru(Call& op) {
  SetSequences(op, 3, RunGru(op, Biased(op, op.Input()), op.Input("weight")));
}

void FusionGru(Call& op) {
  if (op.Flag("origin_mode"))
    throw Error("its origin_mode has no one meaning: Paddle's plain kernel ignores it");
  SetSequences(op, 4,
               RunGru(op, Affine(op, op.Input(), op.Input("weight_x"), InputIfAny(op, "bias")),
                      op.Input("weight_h")));
}

void GruUnit(Call& op) {
  constexpr std::string_view kByNumber[] = {"identity", "sigmoid", "tanh", "relu"};
  const auto numbered = [&](const char* name) {
    return ActivationNamed(kByNumber[Checked(op.Int(name), std::ssize(kByNumber))]);
  };
  const Gru gru(op, op.Input("weight"), numbered("gate_activation"), numbered("activation"));
  const Array<double> gates = Biased(op, op.Input());
  const Array<double> hidden = FirstState(op, "hidden_prev", gates.dim(0), gru.size());
  std::vector<Turn> turns;
  for (int64_t i = 0; i < gates.dim(0) && gates.size() > 0; ++i) turns.push_back({i, i});
  op.Set(1, gru.Step(turns, gates, hidden));
  op.Set(0, gates);
  op.Set(2, hidden);
}

struct LstmActivations {
  explicit LstmActivations(const Call& op)
      : gate(ActivationNamed(op.Text("gate_activation"))),
        cell(ActivationNamed(op.Text("cell_activation"))),
        candidate(ActivationNamed(op.Text("candidate_activation"))) {}

  Activation gate;
  Activation cell;
  Activation candidate;
};

// The gates are candidate, input, forget and output. In `bias`, the peepholes follow them.
void RunLstm(Call& op, const Array<double>& input, const Tensor& weight) {
  const int64_t size = HiddenSize(weight, 4);
  const LstmActivations apply(op);
  const Sequences sequences = SequencesOf(op.Input());
  const Array<const double> bias =
      op.Flag("use_peepholes") ? op.As<double>("bias") : op.New<double>({7 * size});
  const Array<double> hidden = FirstState(op, "h0", std::ssize(sequences), size);
  const Array<double> state = FirstState(op, "c0", std::ssize(sequences), size);
  const Array<double> out = op.New<double>({input.dim(0), size});
  const Array<double> cells = op.New<double>(out.shape());
  for (const std::vector<Turn>& step : ScheduleOf(sequences, op.Flag("is_reverse"))) {
    const Array<double> recurrent = Affine(op, hidden.tensor(), weight);
    for (const Turn turn : step) {
      for (int64_t i = 0; i < size; ++i) {
        double& cell = state(turn.sequence, i);
        const auto sum = [&](int gate) {
          return input(turn.row, gate * size + i) + recurrent(turn.sequence, gate * size + i);
        };
        const auto opened = [&](int gate) {
          return apply.gate(sum(gate) + bias[(3 + gate) * size + i] * cell);
        };
        cells(turn.row, i) = cell = apply.candidate(sum(0)) * opened(1) + cell * opened(2);
        out(turn.row, i) = hidden(turn.sequence, i) = opened(3) * apply.cell(cell);
      }
    }
  }
  SetSequences(op, 0, out);
  SetSequences(op, 1, cells);
}

void SequenceLstm(Call& op) { RunLstm(op, Biased(op, op.Input()), op.Input("weight")); }

void FusionLstm(Call& op) {
  RunLstm(op, Biased(op, Affine(op, op.Input(), op.Input("weight_x")).tensor()),
          op.Input("weight_h"));
}

// The table holds the input's part in the gates, with the bias.
void EmbeddingLstm(Call& op) {
  const auto ids = op.As<int64_t>("ids");
  const auto table = op.As<double>("embeddings");
  const Array<double> input = op.New<double>({ids.size(), table.dim(1)});
  ForEachPosition(input.shape(), [&](const Dims& at) { input.at(at) = table(ids[at[0]], at[1]); });
  RunLstm(op, input, op.Input("weight_h"));
}

// The mean of a sequence's rows, weighted by how well each suits the cell. It ends `joined`.
void Attend(const Call& op, Rows rows, const Array<double>& cell, int64_t sequence,
            const Array<double>& joined) {
  const auto x = op.As<double>(0);
  const auto weight = op.As<double>("attention_weight");
  const auto number = [&](const char* name) { return op.Has(name) ? op.Real(name) : 0; };
  const int64_t width = x.dim(1);
  const int64_t size = cell.dim(1);
  std::vector<double> scores;
  for (int64_t row = rows.first; row < rows.end; ++row) {
    double score = number("attention_bias");
    for (int64_t i = 0; i < width + size; ++i)
      score += weight[i] * (i < width ? x(row, i) : cell(sequence, i - width));
    score = std::max(score, 0.0);
    scores.push_back(
        op.Has("attention_scalar")
            ? std::max(score * number("attention_scalar") + number("attention_scalar_bias"), 0.0)
            : score);
  }
  ApplySoftmax(scores);
  for (int64_t i = 0; i < width; ++i) {
    joined[size + i] = 0;
    for (int64_t row = rows.first; row < rows.end; ++row)
      joined[size + i] += scores[row - rows.first] * x(row, i);
  }
}

// The gates are forget, input, output and candidate.
void AttentionLstm(Call& op) {
  const LstmActivations apply(op);
  const Sequences sequences = SequencesOf(op.Input());
  const Array<double> out = op.New<double>(op.ResultShape());
  const Array<double> cells = op.New<double>(out.shape());
  const int64_t size = out.dim(1);
  const Array<double> hidden = FirstState(op, "h0", std::ssize(sequences), size);
  const Array<double> state = FirstState(op, "c0", std::ssize(sequences), size);
  const Array<double> joined = op.New<double>({1, size + op.Input().shape()[1]});
  for (const std::vector<Turn>& step : ScheduleOf(sequences, false)) {
    for (const auto [sequence, row] : step) {
      for (int64_t i = 0; i < size; ++i) joined[i] = hidden(sequence, i);
      Attend(op, sequences[sequence], state, sequence, joined);
      const Array<double> gates =
          Affine(op, joined.tensor(), op.Input("lstm_weight"), op.Input("lstm_bias"));
      for (int64_t i = 0; i < size; ++i) {
        double& cell = state(sequence, i);
        cells(row, i) = cell = apply.gate(gates[i]) * cell +
                               apply.gate(gates[size + i]) * apply.candidate(gates[3 * size + i]);
        out(row, i) = hidden(sequence, i) = apply.gate(gates[2 * size + i]) * apply.cell(cell);
      }
    }
  }
  SetSequences(op, 0, out);
  SetSequences(op, 1, cells);
}

constexpr TypeFunction kTypeRules[] = {{"gates", InferGates}, {"rnn", InferRnn}};

constexpr Kernel kKernels[] = {
    {"attention_lstm", AttentionLstm},
    {"fused_embedding_fc_lstm", EmbeddingLstm},
    {"fusion_gru", FusionGru},
    {"fusion_lstm", FusionLstm},
    {"gru", SequenceGru},
    {"gru_unit", GruUnit},
    {"lstm", SequenceLstm},
    {"rnn", Rnn},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::recurrent
