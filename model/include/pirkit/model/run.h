// Computing what a model gives, without Paddle.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <pirkit/model/model.h>
#include <pirkit/semantics/tensor.h>
#include <pirkit/transform/input_shapes.h>

namespace pir {

/// A feed or an output. The feed `x@lod` holds the sequence offsets of `x`.
struct NamedTensor {
  std::string name;
  Tensor tensor;
};

struct RunOptions {
  /// The values to give, as `NameTable::Find` takes them. By default the model's outputs.
  std::vector<std::string> outputs = {};
  /// Sizes for seeded feeds.
  std::vector<InputShape> input_shapes = {};
  /// For seeded feeds, seeded weights and random ops.
  uint64_t seed = 0;
  /// Uses seeded weights, whether or not the model has any of its own.
  bool random_weights = false;
  /// 0 is one for each processor.
  int threads = 0;
  /// The bytes that computed values may take at one time.
  uint64_t max_memory = uint64_t{8} << 30;
  /// The turns that all loops of one run may take together.
  uint64_t max_steps = 1'000'000;
  /// Called after each op. It may throw, to give up.
  std::function<void(uint64_t done, uint64_t total)> progress = {};
};

namespace model {
class Session;
}

/// A model that is ready to be run any number of times, by one thread at a time.
class Runner {
 public:
  /// The model must outlive it, unchanged. Throws an `Error` that lists every op without a kernel.
  explicit Runner(const Model& model, const RunOptions& options = {});
  Runner(Runner&& other) noexcept;
  Runner& operator=(Runner&& other) noexcept;
  ~Runner();

  /// Feeds that are valid for the model, the same for the same seed.
  std::vector<NamedTensor> SeededFeeds();

  /// The outputs, in the order of their columns. Without any feeds it takes the seeded ones.
  /// Throws an `Error` that names the feed or the op.
  std::vector<NamedTensor> Run(std::span<const NamedTensor> feeds = {});

 private:
  std::unique_ptr<model::Session> session_;
};

/// Runs a model once.
std::vector<NamedTensor> Run(const Model& model, std::span<const NamedTensor> feeds = {},
                             const RunOptions& options = {});

/// The arrays of a `.npz` file, in its order. Throws `Error` if they would take more than
/// `max_bytes`.
std::vector<NamedTensor> ReadNpz(const std::filesystem::path& path,
                                 uint64_t max_bytes = RunOptions().max_memory);

/// Writes the file whole or not at all. A name that occurs again gains `@` and its position.
void WriteNpz(const std::filesystem::path& path, std::span<const NamedTensor> arrays);

}  // namespace pir
