// Ops that turn scores into sequences of labels, and that compare such sequences.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/offsets.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::decoding {
namespace {

using enum DataType;

void InferCrfDecoding(Query& op) {
  Sizes shape = op.Shape(0, 2, 3);
  shape.pop_back();
  if (!op.Has("length")) shape.push_back(1);
  op.Set(shape);
}

// The steps of each sequence. With the operand `lengths`, `x` is padded: [sequence, step, ...].
Sequences StepsOf(const Call& op, const Tensor& x, Field lengths) {
  if (!op.Has(lengths)) return SequencesOf(x);
  const auto counts = op.As<int64_t>(lengths);
  if (x.shape().size() < 2 || x.shape()[0] != counts.size())
    throw Error(fmt::format("{} lengths do not suit {}", counts.size(), Str(x.shape())));
  const int64_t room = x.shape()[1];
  Sequences sequences;
  for (int64_t i = 0; i < counts.size(); ++i)
    sequences.push_back({i * room, i * room + Checked(counts[i], room + 1)});
  return sequences;
}

// The scores of a chain of tags. Each of these is a row of `transitions`.
struct Chain {
  Array<const double> emissions;
  Array<const double> transitions;
  /// The row of the moves from tag 0.
  int64_t first_move;
  std::optional<int64_t> start = {};
  std::optional<int64_t> stop = {};
};

struct Path {
  Dims tags;
  double score;
};

// By Viterbi's algorithm. `steps` is not empty.
Path BestPath(const Call& op, const Chain& chain, Rows steps) {
  const int64_t count = chain.emissions.dim(-1);
  if (count == 0) throw Error("it has no tags to choose among");
  const auto emitted = [&](int64_t step, int64_t tag) {
    return chain.emissions[(steps.first + step) * count + tag];
  };
  const Array<double> best = op.New<double>({steps.size(), count});
  const Array<int64_t> previous = op.New<int64_t>(best.shape());
  for (int64_t tag = 0; tag < count; ++tag)
    best(0, tag) = emitted(0, tag) + (chain.start ? chain.transitions(*chain.start, tag) : 0);
  for (int64_t step = 1; step < steps.size(); ++step) {
    for (int64_t from = 0; from < count; ++from) {
      const double so_far = best(step - 1, from);
      for (int64_t tag = 0; tag < count; ++tag) {
        const double score = so_far + chain.transitions(chain.first_move + from, tag);
        if (from > 0 && !(score > best[step * count + tag])) continue;
        best(step, tag) = score;
        previous(step, tag) = from;
      }
    }
    for (int64_t tag = 0; tag < count; ++tag) best(step, tag) += emitted(step, tag);
  }
  const std::span<double> last(best.end() - count, best.end());
  for (int64_t tag = 0; tag < count && chain.stop; ++tag)
    last[tag] += chain.transitions(*chain.stop, tag);
  Path path = {Dims(steps.size(), std::ranges::max_element(last) - last.begin()),
               std::ranges::max(last)};
  for (int64_t step = steps.size() - 1; step > 0; --step)
    path.tags[step - 1] = previous(step, path.tags[step]);
  return path;
}

// With labels, it tells for each step whether the label was found.
void CrfDecoding(Call& op) {
  const Chain chain = {op.As<double>("emission"), op.As<double>("transition"), 2, 0, 1};
  const Array<int64_t> out = op.New<int64_t>(op.ResultShape());
  const auto labels = op.Has("label") ? op.As<int64_t>("label") : Array<const int64_t>();
  for (const Rows steps : StepsOf(op, op.Input(), "length")) {
    if (steps.size() == 0) continue;
    const Dims tags = BestPath(op, chain, steps).tags;
    for (int64_t row = steps.first; row < steps.end; ++row) {
      const int64_t tag = tags[row - steps.first];
      out[row] = op.Has("label") ? int64_t{tag == labels[row]} : tag;
    }
  }
  op.Set(WithLod(out.tensor(), op.Input().lod()));
}

// The last tag may stand for the start, and the one before it for the end.
void ViterbiDecode(Call& op) {
  const Sequences sequences = StepsOf(op, op.Input(), "lengths");
  const Array<double> scores = op.New<double>({std::ssize(sequences)});
  int64_t longest = 0;
  for (const Rows steps : sequences) longest = std::max(longest, steps.size());
  const Array<int64_t> paths = op.New<int64_t>({scores.size(), longest});
  for (int64_t i = 0; i < scores.size(); ++i) {
    const Rows steps = sequences[i];
    Chain chain = {op.As<double>(0), op.As<double>(1), 0};
    if (op.Flag("include_bos_eos_tag")) {
      chain.start = chain.transitions.dim(0) - 1;
      if (steps.size() > 0) chain.stop = *chain.start - 1;
    }
    // An empty sequence has the score of its first step all the same.
    const Path path = BestPath(op, chain, {steps.first, std::max(steps.end, steps.first + 1)});
    scores[i] = path.score;
    for (int64_t step = 0; step < steps.size(); ++step) paths(i, step) = path.tags[step];
  }
  op.Set(0, scores);
  op.Set(1, paths);
}

// Drops blanks, and perhaps repeats.
void CtcAlign(Call& op) {
  const auto x = op.As<int64_t>(0);
  const bool is_padded = op.Has("input_length");
  const int64_t blank = op.Int("blank");
  const bool merges = op.Flag("merge_repeated");
  const Array<int64_t> padded = op.New<int64_t>(x.shape(), op.Int("padding_value"));
  Dims all;
  Dims lengths;
  for (const Rows steps : StepsOf(op, op.Input(), "input_length")) {
    int64_t& length = lengths.emplace_back();
    for (int64_t i = steps.first; i < steps.end; ++i) {
      if (x[i] == blank || (merges && i > steps.first && x[i] == x[i - 1])) continue;
      padded[steps.first + length++] = x[i];
      all.push_back(x[i]);
    }
  }
  if (is_padded) {
    op.Set(0, padded);
    return op.Set(1, Collected(op, op.ResultDtype(), lengths, 1));
  }
  // Paddle gives -1 if nothing is left of any sequence.
  op.Set(WithLod(Collected(op, op.ResultDtype(), all.empty() ? Dims{-1} : all, 1),
                 {OffsetsOf(lengths)}));
}

void EditDistance(Call& op) {
  const auto guesses = op.As<int64_t>("hyps");
  const auto truths = op.As<int64_t>("refs");
  const Sequences lefts = StepsOf(op, op.Input("hyps"), "hypslength");
  const Sequences rights = StepsOf(op, op.Input("refs"), "refslength");
  if (lefts.size() != rights.size()) throw Error("hyps and refs must have equally many sequences");
  std::vector<double> distances;
  for (size_t pair = 0; pair < lefts.size(); ++pair) {
    const int64_t length = rights[pair].size();
    // From the part of the guess so far to each start of the truth.
    Dims costs(length + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (int64_t i = lefts[pair].first; i < lefts[pair].end; ++i) {
      int64_t diagonal = costs[0]++;
      for (int64_t j = 1; j <= length; ++j) {
        const int64_t replaced =
            diagonal + (guesses[i] == truths[rights[pair].first + j - 1] ? 0 : 1);
        diagonal = std::exchange(costs[j], std::min({replaced, costs[j] + 1, costs[j - 1] + 1}));
      }
    }
    if (op.Flag("normalized") && length == 0)
      throw Error("it cannot normalise by an empty reference");
    distances.push_back(static_cast<double>(costs.back()) / (op.Flag("normalized") ? length : 1));
  }
  op.Set(0, Collected(op, kInt64, Dims{std::ssize(distances)}));
  op.Set(1, Collected(op, kFloat32, distances, 1));
}

// Follows each beam back through its parents. The axes are step, batch and beam.
void GatherTree(Call& op) {
  const auto ids = op.As<int64_t>("ids");
  const auto parents = op.As<int64_t>("parents");
  const Array<int64_t> out = op.New<int64_t>(ids.shape());
  if (ids.size() == 0) return op.Set(out);
  ForEachPosition({ids.dim(1), ids.dim(2)}, [&](const Dims& at) {
    int64_t beam = at[1];
    for (int64_t step = ids.dim(0) - 1; step >= 0; --step) {
      out(step, at[0], at[1]) = ids(step, at[0], beam);
      beam = parents(step, at[0], beam);
    }
  });
  op.Set(out);
}

// A word that continues the prefix in some row.
struct Continuation {
  int64_t prefix;
  int64_t word;
  double score;
};

// The best continuations of one source's prefixes, or none if they had all ended before.
std::vector<Continuation> BestContinuations(const Call& op, Rows prefixes) {
  const auto last_words = op.As<int64_t>("pre_ids");
  const auto so_far = op.As<double>("pre_scores");
  const auto scores = AsRows(op.As<double>("scores"));
  const bool has_words = op.Has("ids");
  const auto words = has_words ? op.As<int64_t>("ids") : last_words;
  const bool is_total = op.Flag("is_accumulated");
  const int64_t end = op.Int("end_id");
  std::vector<Continuation> all;
  // Of equal scores, the later prefix wins.
  for (int64_t row = prefixes.end - 1; row >= prefixes.first; --row) {
    if (last_words[row] == end) all.push_back({row, end, so_far[row]});
    for (int64_t i = 0; i < scores.dim(1) && last_words[row] != end; ++i) {
      all.push_back({row, has_words ? words[row * scores.dim(1) + i] : i,
                     is_total ? scores(row, i) : so_far[row] + std::log(scores(row, i))});
    }
  }
  std::ranges::stable_sort(all, IsHigher, &Continuation::score);
  all.resize(std::clamp<int64_t>(op.Int("beam_size"), 0, std::ssize(all)));
  if (std::ranges::all_of(all,
                          [&](const Continuation& next) { return last_words[next.prefix] == end; }))
    all.clear();
  std::ranges::stable_sort(all, {}, &Continuation::prefix);
  return all;
}

// The results' offsets give the prefixes of each source, and the continuations of each prefix.
void BeamSearch(Call& op) {
  const Lod& lod = op.Input("scores").lod();
  const int64_t level = Checked(op.Int("level"), std::ssize(lod));
  std::vector<uint64_t> sources = lod[level];
  for (size_t i = level + 1; i < lod.size(); ++i) {
    for (uint64_t& offset : sources)
      offset = lod[i][Checked(static_cast<int64_t>(offset), std::ssize(lod[i]))];
  }
  Dims counts(op.As<int64_t>("pre_ids").size());
  Dims words;
  Dims parents;
  std::vector<double> scores;
  for (const Rows prefixes : Between(sources, std::ssize(counts))) {
    for (const Continuation& next : BestContinuations(op, prefixes)) {
      ++counts[next.prefix];
      words.push_back(next.word);
      parents.push_back(next.prefix);
      scores.push_back(next.score);
    }
  }
  const Lod offsets = {sources, OffsetsOf(counts)};
  op.Set(0, WithLod(Collected(op, kInt64, words, 1), offsets));
  op.Set(1, WithLod(Collected(op, kFloat32, scores, 1), offsets));
  op.Set(2, Collected(op, kInt32, parents));
}

// From its last word back.
struct Sentence {
  /// The row that it has in the step before.
  int64_t row;
  Dims words = {};
  std::vector<double> scores = {};
};

// Takes the sentences of one source one step back.
void StepBack(const Call& op, const Tensor& ids, const Tensor& chances, int64_t source,
              std::vector<Sentence>& sentences) {
  if (ids.lod().size() != 2) throw Error("each step needs two levels of offsets");
  const Sequences prefixes = SequencesOf(ids);
  const Sequences sources = Between(ids.lod()[0], std::ssize(prefixes));
  const Rows own = sources[Checked(source, std::ssize(sources))];
  const std::vector<uint64_t>& starts = ids.lod()[1];
  if (sentences.empty()) {
    for (uint64_t row = starts[own.first]; row < starts[own.end]; ++row)
      sentences.push_back({static_cast<int64_t>(row)});
  }
  const auto words = op.As<int64_t>(ids);
  const auto scores = op.As<double>(chances);
  for (Sentence& sentence : sentences) {
    // A sentence that ended early repeats its last word, of which one is kept.
    if (words[sentence.row] != op.Int("end_id") || sentence.words.empty()) {
      sentence.words.push_back(words[sentence.row]);
      sentence.scores.push_back(scores[sentence.row]);
    }
    sentence.row =
        std::ranges::upper_bound(prefixes, sentence.row, {}, &Rows::end) - prefixes.begin();
  }
}

// The operands are arrays of what `beam_search` gave. Each source gets its sentences, best first.
void BeamSearchDecode(Call& op) {
  const std::vector<Tensor>& ids = op.Items("ids");
  const std::vector<Tensor>& chances = op.Items("scores");
  if (ids.empty() || ids.size() != chances.size() || ids[0].lod().empty())
    throw Error("it needs ids with offsets, and scores, for each step");
  const int64_t beams = op.Int("beam_size");
  if (beams < 1 || beams > 1 << 16)
    throw Error(fmt::format("it cannot take a beam_size of {}", beams));
  Dims counts;
  Dims lengths;
  Dims words;
  std::vector<double> scores;
  for (int64_t source = 0; source + 1 < std::ssize(ids[0].lod()[0]); ++source) {
    std::vector<Sentence> sentences;
    for (size_t step = ids.size(); step-- > 0;)
      StepBack(op, ids[step], chances[step], source, sentences);
    std::ranges::stable_sort(sentences, IsHigher,
                             [](const Sentence& sentence) { return sentence.scores[0]; });
    sentences.resize(std::max<int64_t>(beams, std::ssize(sentences)));
    counts.push_back(std::ssize(sentences));
    for (const Sentence& sentence : sentences) {
      lengths.push_back(std::ssize(sentence.words));
      words.insert(words.end(), sentence.words.rbegin(), sentence.words.rend());
      scores.insert(scores.end(), sentence.scores.rbegin(), sentence.scores.rend());
    }
  }
  const Lod offsets = {OffsetsOf(counts), OffsetsOf(lengths)};
  op.Set(0, WithLod(Collected(op, kInt64, words), offsets));
  op.Set(1, WithLod(Collected(op, chances[0].dtype(), scores), offsets));
}

constexpr TypeFunction kTypeRules[] = {{"crf_decoding", InferCrfDecoding}};

constexpr Kernel kKernels[] = {
    {"beam_search", BeamSearch},       {"beam_search_decode", BeamSearchDecode},
    {"crf_decoding", CrfDecoding},     {"ctc_align", CtcAlign},
    {"edit_distance", EditDistance},   {"gather_tree", GatherTree},
    {"viterbi_decode", ViterbiDecode},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::decoding
