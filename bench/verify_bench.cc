// Verifying, on the models and on generated programs of growing size.
#include <pirkit/analysis/verifier.h>

#include "bench/program_jobs.h"

namespace pir::bench {
namespace {

void VerifyAll(benchmark::State& state, const Programs& programs) {
  while (state.KeepRunning()) {
    for (const Program& program : programs) benchmark::DoNotOptimize(Verify(program));
  }
}

[[maybe_unused]] const bool kVerifyRegistered = Register("Verify", VerifyAll);

}  // namespace
}  // namespace pir::bench
