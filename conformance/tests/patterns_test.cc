// Runs the program of each conversion case before and after the patterns of transform/.
#include <cmath>
#include <filesystem>
#include <regex>
#include <set>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/run.h>

#include "conformance/cases/suite.h"
#include "conformance/kinds/kind.h"
#include "conformance/tests/scratch.h"
#include "ir/base/dtypes.h"
#include "ir/base/file.h"
#include "model/encode.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

using PatternNames = std::set<std::string>;
using Tensors = std::vector<NamedTensor>;

PatternNames PatternsInTheSource() {
  const std::regex definition(
      R"re((?:Editing\(|\{)\s*"([a-z0-9-]+)",\s*(?:Refused|In[A-Z]|Fault|Ops|Taking|\{))re");
  PatternNames names;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(PIRKIT_SOURCE_DIR "/transform")) {
    const std::string path = file.path().generic_string();
    // These folders' patterns are run by tests of their own.
    const std::regex elsewhere("transform/(tests|simplify|shapes/free|runtimes)");
    if (!path.ends_with(".cc") || std::regex_search(path, elsewhere)) continue;
    const std::string text = ReadFile(file.path());
    for (std::sregex_iterator match(text.begin(), text.end(), definition), end; match != end;
         ++match)
      names.insert((*match)[1]);
  }
  return names;
}

// The values on which releases disagree: halves and zeros, negative indices, and NaN.
enum class Edge : uint8_t { kNone, kHalves, kNegative, kNan };

Tensors WithEdge(Tensors feeds, Edge edge) {
  for (size_t feed = 0; feed < feeds.size(); ++feed) {
    Tensor& tensor = feeds[feed].tensor;
    std::vector<double> values = tensor.ToDoubles();
    for (size_t i = 0; i < values.size(); ++i) {
      if (edge == Edge::kHalves && IsFloat(tensor.dtype()))
        values[i] = (static_cast<double>((i + feed) % 7) - 3) / 2;
      if (edge == Edge::kNegative && IsInteger(tensor.dtype())) values[i] = -1 - values[i];
      if (edge == Edge::kNan && IsFloat(tensor.dtype()) && i % 3 == feed % 3)
        values[i] = std::nan("");
    }
    tensor = Tensor::Of(tensor.dtype(), tensor.shape(), values);
  }
  return feeds;
}

void ExpectSame(const Tensors& before, const Tensors& after) {
  ASSERT_EQ(before.size(), after.size());
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(Name(before[i].tensor.dtype()), Name(after[i].tensor.dtype()));
    EXPECT_EQ(before[i].tensor.shape(), after[i].tensor.shape());
    EXPECT_THAT(
        after[i].tensor.ToDoubles(),
        testing::Pointwise(testing::NanSensitiveDoubleNear(1e-4), before[i].tensor.ToDoubles()))
        << before[i].name;
  }
}

class Patterns : public ScratchTest {
 protected:
  void Follow(const Case& test) {
    SCOPED_TRACE(test.name);
    const Request& request = test.request;
    const bool is_export = request.kind == "export";
    LoadOptions options{.keep_unknown = request.Has("keep-unknown"),
                        .like_paddle = request.Has("like-paddle")};
    if (const Field* const ops = FindField(request.inputs, "ops"))
      options.definitions.LoadText(ops->bytes, "ops");
    const Model before = Load("before", request.inputs[0].bytes, request.inputs, options);
    const Fields answer = FindKind(request.kind)->run(request).outputs;
    const Model after = Load(
        "after", is_export ? legacy::Write(legacy::ParseText(answer[0].bytes)) : answer[0].bytes,
        answer, options);

    options.target = request.release;
    const Model moved = LoadModelFromBytes(request.inputs[0].bytes, options);
    const model::Encoding encoding =
        model::Encode(moved.program, after.format,
                      {.target = request.release,
                       .keep_unknown = true,
                       .definitions = options.definitions,
                       .workarounds = is_export || request.Has("workarounds")});
    std::vector<Diagnostic> done = moved.notes;
    for (const transform::Log::Entry& entry : encoding.log.entries())
      done.push_back(entry.diagnostic);
    if (!request.Option("input-shape").empty())
      done.push_back({Severity::kNote, {}, {}, {}, "input-shapes"});
    if (before.weights.tensors.size() == after.weights.tensors.size() &&
        !std::ranges::equal(before.weights.tensors, after.weights.tensors, {}, &Weight::dtype,
                            &Weight::dtype))
      done.push_back({Severity::kNote, {}, {}, {}, "stored-dtype"});

    // The interpreter has none of the faults that a declined workaround warns of.
    const bool is_warned = std::ranges::any_of(done, [](const Diagnostic& note) {
      return note.severity == Severity::kWarning && !note.message.ends_with("--no-workarounds");
    });
    const bool has_run = !is_warned && Compare(before, after);
    for (const Diagnostic& note : done) {
      if (note.severity == Severity::kWarning) warned.insert(note.rule);
      if (note.severity == Severity::kNote && has_run) run.insert(note.rule);
    }
  }

  PatternNames run;
  PatternNames warned;

 private:
  Model Load(const std::string& name, const std::string& bytes, const Fields& fields,
             LoadOptions options) {
    if (const Field* const params = FindField(fields, "params"))
      WriteFile(options.params = folder / name, params->bytes);
    return LoadModelFromBytes(bytes, options);
  }

  // Whether the original ran on some feeds.
  static bool Compare(const Model& before, const Model& after) {
    const RunOptions options{
        .random_weights = before.weights.source.empty(), .threads = 1, .max_steps = 1000};
    bool has_run = false;
    for (const Edge edge : {Edge::kNone, Edge::kHalves, Edge::kNegative, Edge::kNan}) {
      SCOPED_TRACE(static_cast<int>(edge));
      Tensors feeds;
      Tensors expected;
      try {
        feeds = WithEdge(Runner(after, options).SeededFeeds(), edge);
        expected = pir::Run(before, feeds, options);
      } catch (const Error&) {
        continue;
      }
      EXPECT_NO_THROW(ExpectSame(expected, pir::Run(after, feeds, options)));
      has_run = has_run || !expected.empty();
    }
    return has_run;
  }
};

TEST_F(Patterns, EachKeepsWhatAProgramComputes) {
  for (const Case& test :
       LoadSuite(PIRKIT_SOURCE_DIR "/golden", std::vector<std::string>{"convert", "export"})
           .cases) {
    if (!test.IsInvalid()) Follow(test);
  }
  const PatternNames all = PatternsInTheSource();
  EXPECT_GT(all.size(), 90U);
  for (const std::string& name : all)
    EXPECT_TRUE(run.contains(name) || warned.contains(name)) << "no case runs " << name;
}

}  // namespace
}  // namespace pir::conformance
