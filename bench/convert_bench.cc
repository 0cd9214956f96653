// Converting programs to each format, for an older release and for a runtime, without weights.
#include <string>

#include <pirkit/model/model.h>

#include "bench/program_jobs.h"
#include "conformance/kinds/scratch_folder.h"

namespace pir::bench {
namespace {

void SaveAll(benchmark::State& state, const Programs& programs, const std::string& file,
             const SaveOptions& options) {
  std::vector<pir::Model> models;
  for (const Program& program : programs) models.push_back({.program = program.Clone()});
  const conformance::ScratchFolder folder;
  try {
    while (state.KeepRunning()) {
      for (const pir::Model& model : models) SaveModel(model, folder / file, options);
    }
  } catch (const Error& error) {
    state.SkipWithError(error.what());
  }
}

void ToOlderJson(benchmark::State& state, const Programs& programs) {
  SaveAll(state, programs, "model.json", {.target = Release::k3_0, .keep_unknown = true});
}
void ToLegacy(benchmark::State& state, const Programs& programs) {
  SaveAll(state, programs, "model.pdmodel", {.keep_unknown = true});
}
void ForOpenVino(benchmark::State& state, const Programs& programs) {
  SaveAll(state, programs, "model.pdmodel", {.keep_unknown = true, .runtime = "openvino"});
}

[[maybe_unused]] const bool kConversionsRegistered = Register("Convert/json", ToOlderJson) &&
                                                     Register("Convert/pdmodel", ToLegacy) &&
                                                     Register("Convert/openvino", ForOpenVino);

}  // namespace
}  // namespace pir::bench
