// Reads single weights of a model, by the names of their parameters.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/weights/record.h"

namespace pir::model {

class WeightReader {
 public:
  /// Reads only the headers. Throws `Error` unless they match the program that was loaded.
  explicit WeightReader(Weights weights);

  /// With the dtype and the shape that are stored. Null if there is no such weight.
  const Record* Find(std::string_view name) const;
  /// Throws `Error` if there is no such weight.
  const Record& At(std::string_view name) const;
  /// A copy in memory. Throws as `At` does.
  Tensor Read(std::string_view name) const;

 private:
  Weights weights_;
  std::map<std::string, Record, std::less<>> records_;
};

}  // namespace pir::model
