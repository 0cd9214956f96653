#include "model/run/seeded_feeds.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/run/destinations.h"
#include "model/run/draws.h"

namespace pir::model {
namespace {

using semantics::Array;
using semantics::Dims;

// The sizes for free axes: the first, the channels of an image, and any other.
struct FreeSizes {
  int64_t batch;
  int64_t channels;
  int64_t other;
};

// For elements whose use does not say what they must be.
enum class Flavour : uint8_t {
  kMixed,     // Floats of either sign, and integers 0 or 1.
  kPositive,  // Floats between 0 and 1, and integers 1: for roots, logarithms and divisors.
  kZero,      // The same floats, and integers 0: for an index into one element.
};

constexpr int64_t kSequenceRows = 6;
constexpr int64_t kSequences = 2;

// One guess at the inputs.
struct Guess {
  std::vector<Dims> shapes;
  bool has_sequences;
  bool operator==(const Guess&) const = default;
};

bool IsFinite(std::span<const NamedTensor> outputs) {
  return std::ranges::all_of(outputs, [](const NamedTensor& output) {
    return std::ranges::all_of(semantics::Memory().As<double>(output.tensor),
                               [](double x) { return std::isfinite(x); });
  });
}

class FeedSeeder {
 public:
  explicit FeedSeeder(const Session& session) : session_(session), inputs_(session.inputs()) {
    for (const Input& input : inputs_) {
      const Type type = input.value.type();
      declared_.push_back(type.is(TypeKind::kTensor) ? Dims(type.dims().begin(), type.dims().end())
                                                     : Dims());
      may_be_sequence_.push_back(!declared_.back().empty() && declared_.back().size() < 4 &&
                                 ReachesSequenceOp(input.value, session.specs()));
      destinations_.push_back(DestinationsOf(input.value, session.specs()));
    }
    for (const InputShape& shape : session.options().input_shapes) Impose(shape);
  }

  // The likeliest first: common sizes of images, and then those that the program itself mentions.
  std::vector<Guess> Guesses() const {
    const int64_t batch = LikelyBatch();
    std::vector<FreeSizes> choices;
    for (const int64_t side : {64, 224, 32, 28, 640, 8, 2, 1}) choices.push_back({batch, 3, side});
    choices.push_back({2, 3, 64});
    for (const int64_t size : {2, 3, 4, 5, 8}) choices.push_back({size, size, size});
    for (const int64_t size : MentionedSizes())
      choices.insert(choices.end(), {{batch, size, 64}, {batch, size, size}, {size, size, size}});
    // Detectors make sequences of their own, from inputs that are none.
    const bool has_image =
        std::ranges::any_of(declared_, [](const Dims& dims) { return dims.size() == 4; });
    const bool may_have_sequences = std::ranges::count(may_be_sequence_, true) > 0;
    std::vector<Guess> guesses;
    for (const FreeSizes& sizes : choices) {
      for (const bool has_sequences :
           {may_have_sequences && !has_image, may_have_sequences && has_image}) {
        Guess guess{ShapesWith(sizes, has_sequences), has_sequences};
        if (std::ranges::find(guesses, guess) == guesses.end()) guesses.push_back(std::move(guess));
      }
    }
    return guesses;
  }

  // Type rules find most misfits, in far less time than a run.
  bool PassesTypeRules(std::span<const Dims> shapes) const try {
    std::vector<InputShape> named;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (shapes[i] != declared_[i]) named.push_back({inputs_[i].name, shapes[i]});
    }
    Program copy = session_.program().Clone();
    SetInputShapes(copy, named, session_.specs().table());
    return true;
  } catch (const Error&) {
    return false;
  }

  std::vector<Tensor> Make(const Guess& guess, Flavour flavour) const {
    const std::vector<Dims>& shapes = guess.shapes;
    const semantics::Memory memory(session_.options().max_memory);
    std::vector<Tensor> tensors(inputs_.size());
    for (size_t i = 0; i < inputs_.size(); ++i) try {
        if (!inputs_[i].is_needed && !inputs_[i].value.type().is(TypeKind::kTensor)) continue;
        RequireDense(inputs_[i]);
        const Array<double> elements = memory.Unfilled<double>(shapes[i]);
        const Dims& main = *std::ranges::max_element(shapes, {}, [](const Dims& shape) {
          return std::pair(shape.size() == 4, semantics::Count(shape));
        });
        Fill(elements, i, main, flavour);
        if (const auto boxes = BoxesCountedBy(i, shapes)) Share(*boxes, elements);
        tensors[i] = memory.Cast(elements.tensor(), inputs_[i].value.type().dtype());
        if (guess.has_sequences && may_be_sequence_[i]) tensors[i].set_lod(Offsets(shapes[i][0]));
      } catch (const Error& error) {
        throw Error(fmt::format("cannot seed the feed {}: {}", Quote(inputs_[i].name),
                                error.diagnostics()[0].message));
      }
    return tensors;
  }

 private:
  void Impose(const InputShape& shape) {
    const auto input = std::ranges::find(inputs_, shape.name, &Input::name);
    if (input == inputs_.end()) RefuseFeedName(shape.name, inputs_);
    Dims& declared = declared_[input - inputs_.begin()];
    if (!std::ranges::equal(shape.dims, declared,
                            [](int64_t a, int64_t b) { return a == b || a < 0 || b < 0; })) {
      throw Error(fmt::format("the input {} has the shape {}, so it cannot take {}",
                              Quote(shape.name), semantics::Str(declared),
                              semantics::Str(shape.dims)));
    }
    for (size_t i = 0; i < declared.size(); ++i) {
      if (shape.dims[i] == kAnySize && declared[i] >= 0) {
        throw Error(fmt::format(
            "the input {} has the fixed size {} there; 'convert --input-shape' frees it with 'any'",
            Quote(shape.name), declared[i]));
      }
      declared[i] = std::max(declared[i], shape.dims[i]);
    }
  }

  int64_t LikelyBatch() const {
    const auto fixed = std::ranges::find_if(
        declared_, [](const Dims& dims) { return dims.size() > 1 && dims[0] > 0; });
    return fixed != declared_.end() ? (*fixed)[0] : 1;
  }

  // Those of the operands of the first ops.
  std::vector<int64_t> MentionedSizes() const {
    constexpr size_t kMostSizes = 8;
    std::vector<int64_t> sizes;
    const auto add = [&](Value value) {
      if (!value.type().is(TypeKind::kTensor)) return;
      const Type type = value.type();
      for (const int64_t size : type.dims()) {
        if (size > 0 && size <= 4096 && sizes.size() < kMostSizes &&
            std::ranges::find(sizes, size) == sizes.end())
          sizes.push_back(size);
      }
    };
    session_.program().block()->Walk(
        [&](const Operation& op) { std::ranges::for_each(op.operands(), add); });
    return sizes;
  }

  std::vector<Dims> ShapesWith(const FreeSizes& sizes, bool has_sequences) const {
    std::vector<Dims> shapes = declared_;
    for (size_t i = 0; i < shapes.size(); ++i) {
      Dims& shape = shapes[i];
      const int64_t rows = may_be_sequence_[i] ? kSequenceRows : kSequences;
      if (!shape.empty() && shape[0] < 0) shape[0] = has_sequences ? rows : sizes.batch;
      if (shape.size() >= 4 && shape[1] < 0 && (shape.back() < 0 || shape.back() > 4))
        shape[1] = sizes.channels;
      std::ranges::replace_if(shape, [](int64_t size) { return size < 0; }, sizes.other);
    }
    return shapes;
  }

  // Two sequences of different lengths.
  static Lod Offsets(uint64_t rows) {
    return rows > 1 ? Lod{{0, (rows + 1) / 3, rows}} : Lod{{0, rows}};
  }

  // How many boxes there are, if the input says how many of them each image has.
  std::optional<int64_t> BoxesCountedBy(size_t input, std::span<const Dims> shapes) const {
    const auto count = std::ranges::find(destinations_[input], "boxes_num", &Destination::field);
    if (count == destinations_[input].end()) return std::nullopt;
    const auto is_its_boxes = [&](const Destination& use) {
      return use.op == count->op && use.field == "boxes";
    };
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (!shapes[i].empty() && std::ranges::any_of(destinations_[i], is_its_boxes))
        return shapes[i][0];
    }
    return std::nullopt;
  }

  static void Share(int64_t total, const Array<double>& parts) {
    for (int64_t i = 0; i < parts.size(); ++i) {
      const int64_t part = (total + i) / parts.size();
      parts[i] = static_cast<double>(part);
    }
  }

  // `main` is the shape of the image, or else of the largest input.
  void Fill(const Array<double>& x, size_t input, const Dims& main, Flavour flavour) const {
    const auto is_used_as = [&](auto role) {
      return std::ranges::any_of(destinations_[input], role);
    };
    Draws draws(session_.options().seed, inputs_[input].name);
    const DataType dtype = inputs_[input].value.type().dtype();
    const bool is_beside_image =
        main.size() == 4 && x.rank() == 2 && x.dim(1) >= 2 && x.dim(1) <= 3;
    const auto is_image_size = [](const Destination& use) {
      return use.field.starts_with("im_") || use.field == "img_size" ||
             (use.field == "x" && use.spec->short_name() == "divide");
    };
    if (is_beside_image && is_used_as(is_image_size)) {
      const int64_t height_width_scale[] = {main[2], main[3], 1};
      for (int64_t i = 0; i < x.size(); ++i)
        x[i] = static_cast<double>(height_width_scale[i % x.dim(1)]);
    } else if (!IsFloat(dtype) && !IsComplex(dtype)) {
      FillIntegers(x, input, main, flavour, draws);
    } else if (is_beside_image ||
               is_used_as([](const Destination& use) { return use.IsDivisor(); })) {
      std::ranges::generate(x, [&] { return draws.Between(0.8F, 1.25F); });
    } else {
      std::ranges::generate(
          x, [&] { return flavour == Flavour::kMixed ? draws.Bell() : draws.Between(0.1F, 0.9F); });
      if (flavour == Flavour::kMixed && x.rank() == 4) AddPatches(x, draws);
    }
  }

  void FillIntegers(const Array<double>& x, size_t input, const Dims& main, Flavour flavour,
                    Draws& draws) const {
    std::optional<int64_t> bound;
    bool is_length = false;
    for (const Destination& use : destinations_[input]) {
      is_length |= use.field.find("length") != std::string_view::npos;
      const Type table = use.Table().type();
      if (table.is(TypeKind::kTensor) && !table.dims().empty() && table.dims()[0] > 0)
        bound = std::min(bound.value_or(INT32_MAX), table.dims()[0]);
    }
    if (is_length && main.size() > 1 && flavour == Flavour::kMixed) {
      std::ranges::fill(x, static_cast<double>(main[1]));
    } else if (flavour == Flavour::kZero ||
               (!bound && (flavour == Flavour::kPositive || x.size() == 1))) {
      std::ranges::fill(x, flavour == Flavour::kZero ? 0 : 1);
    } else {
      // Bytes that are no ids are pixels.
      const int64_t otherwise = inputs_[input].value.type().dtype() == DataType::kUInt8 ? 256 : 2;
      std::ranges::generate(
          x, [&] { return static_cast<double>(draws.Below(bound.value_or(otherwise))); });
    }
  }

  // Pooling averages pure noise away, so a coarse pattern lies under it.
  static void AddPatches(const Array<double>& x, Draws& draws) {
    constexpr int64_t kGrid = 4;
    const int64_t height = x.dim(2);
    const int64_t width = x.dim(3);
    std::array<double, kGrid * kGrid> patches{};
    for (int64_t i = 0; i < x.size(); ++i) {
      if (i % (height * width) == 0) std::ranges::generate(patches, [&] { return draws.Bell(); });
      x[i] = (x[i] / 2) +
             patches[(i / width % height * kGrid / height * kGrid) + (i % width * kGrid / width)];
    }
  }

  const Session& session_;
  std::span<const Input> inputs_;
  // These three are by input.
  std::vector<bool> may_be_sequence_;
  std::vector<Dims> declared_;
  std::vector<std::vector<Destination>> destinations_;
};

Error OnSeededFeeds(const Error& error, std::span<const Input> inputs,
                    std::span<const Tensor> tensors) {
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (tensors[i])
      diagnostics[0].notes.push_back(
          fmt::format("the feed {} was seeded as {}", Quote(inputs[i].name), TypeText(tensors[i])));
  }
  diagnostics[0].notes.emplace_back("--input-shape gives other sizes, and --feeds other values");
  return Error(std::move(diagnostics));
}

}  // namespace

Outcome RunOnSeededFeeds(const Session& session, TrialRun run) {
  constexpr int kMostFailures = 48;
  constexpr int kMostRepeats = 7;
  const FeedSeeder seeder(session);
  if (session.inputs().empty()) return {{}, run({})};
  std::vector<Error> failures;
  for (const Guess& guess : seeder.Guesses()) {
    // An error that stays the same with other sizes is not the feeds' fault.
    const auto is_like_last = [&](const Error& error) {
      return error.diagnostics()[0].message == failures.back().diagnostics()[0].message;
    };
    if (failures.size() >= kMostFailures ||
        std::ranges::count_if(failures, is_like_last) >= kMostRepeats)
      break;
    if (!failures.empty() && !seeder.PassesTypeRules(guess.shapes)) continue;
    std::optional<Outcome> not_finite;
    for (const Flavour flavour : {Flavour::kMixed, Flavour::kPositive, Flavour::kZero}) {
      Outcome outcome{seeder.Make(guess, flavour)};
      try {
        outcome.outputs = run(outcome.inputs);
        if (IsFinite(outcome.outputs)) return outcome;
        if (not_finite) break;
        not_finite = std::move(outcome);
      } catch (const Error& error) {
        // The message of a limit names its option. Other feeds would only run into it again.
        if (failures.empty() && !not_finite &&
            error.diagnostics()[0].message.find("--max-") != std::string::npos)
          throw;
        failures.push_back(OnSeededFeeds(error, session.inputs(), outcome.inputs));
        if (!seeder.PassesTypeRules(guess.shapes)) break;
      }
    }
    if (not_finite) return *std::move(not_finite);
  }
  throw Error(failures.front());
}

}  // namespace pir::model
