#include "semantics/tuned/tuned.h"

namespace pir::semantics::tuned {

const Loops& Fastest() {
#ifdef PIRKIT_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return kAvx2;
#endif
  return kPortable;
}

}  // namespace pir::semantics::tuned
