// The inputs of the benchmarks, as the bytes of legacy programs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pir::bench {

struct Model {
  std::string name;
  std::string bytes;
};

/// The files that PIRKIT_BENCH_MODELS lists, separated by colons, each named after its folder.
/// Without that variable, the example models.
const std::vector<Model>& Models();

/// The shapes of generated programs: chain, wide, parameters, rewrites, blocks and nests.
std::span<const std::string_view> Shapes();

/// A valid program of that shape with about `ops` legacy ops.
const std::string& Generate(std::string_view shape, size_t ops);

}  // namespace pir::bench
