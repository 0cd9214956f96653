// Where the bytes of a weight are, whatever holds them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/model/model.h>

#include "model/weights/bytes.h"

namespace pir::model {

/// Gives some bytes from the first to the last.
class Stream {
 public:
  virtual ~Stream() = default;
  /// The next `count` bytes, which must be whole elements and not pass the end. Throws `Error`.
  virtual std::string Read(size_t count) = 0;
};

/// A run of bytes: a part of a file, unless `open` is set.
struct Extent {
  std::filesystem::path file;
  uint64_t offset = 0;
  uint64_t size = 0;
  /// For bytes that no file has as they are: those in memory, or in an archive.
  std::function<std::unique_ptr<Stream>()> open = {};
};

/// One stored tensor.
struct Record {
  DataType dtype = DataType::kUndefined;
  std::vector<int64_t> dims = {};
  /// Little-endian, in row-major order.
  Extent elements = {};
  /// The size of Paddle's header before the elements; 0 if they are not in a file of Paddle's.
  uint64_t header_size = 0;
  /// Whether that header has sequence offsets.
  bool has_lod = false;
};

struct NamedRecord {
  std::string name;
  Record record;
};

Extent ExtentOf(std::string bytes);
Record RecordOf(const Tensor& tensor);

/// A file of `weights` is read as it was when they were loaded.
std::unique_ptr<Stream> Open(const Weights& weights, const Extent& extent);

/// Passes all bytes of the extent to `take`, at most `kStepBytes` at a time.
void ReadInSteps(const Weights& weights, const Extent& extent, const ByteSink& take);

/// A copy of the record's tensor in memory.
Tensor ReadTensor(const Weights& weights, const Record& record);

/// "float32[3,4]".
std::string TypeText(DataType dtype, std::span<const int64_t> dims);

/// The size of such a tensor's elements. None if a size is unknown, or the product too large.
std::optional<uint64_t> BytesOf(DataType dtype, std::span<const int64_t> dims);

/// Whether Paddle could have stored `record` for a tensor that it declares so.
bool Fits(const Record& record, const Weight& declared);

/// "'w' is float32[3] in the program, but float32[4] here".
std::string DescribeMisfit(std::string_view name, const Record& record, const Weight& declared);

}  // namespace pir::model
