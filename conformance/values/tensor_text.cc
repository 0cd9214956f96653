#include "conformance/values/tensor_text.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/npy.h"
#include "semantics/tensor/memory.h"

namespace pir::conformance {
namespace {

using semantics::Memory;

bool IsSingle(DataType dtype) {
  return dtype != DataType::kFloat64 && dtype != DataType::kComplex128;
}

// With the fewest digits that read back as the same number of `dtype`.
std::string PrintReal(double value, DataType dtype) {
  constexpr int kMostDigitsOfAHalf = 5;
  if (std::isnan(value)) return "nan";
  if (!IsSingle(dtype)) return fmt::format("{}", value);
  for (int digits = 1; ByteSize(dtype) <= 2 && digits <= kMostDigitsOfAHalf; ++digits) {
    const double near[] = {ParseNumber<double>(fmt::format("{:.{}g}", value, digits)).value_or(0)};
    if (Tensor::Of(dtype, {}, near).ToDoubles()[0] == value) return fmt::format("{}", near[0]);
  }
  return fmt::format("{}", static_cast<float>(value));
}

std::optional<int64_t> ParseInteger(std::string_view word, DataType dtype) {
  if (dtype != DataType::kBool) return ParseNumber<int64_t>(word);
  return word == "true" || word == "false" ? std::optional<int64_t>(word == "true") : std::nullopt;
}

std::optional<double> ParseReal(std::string_view word, DataType dtype) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (IsSingle(dtype)) return ParseNumber<float>(word);
  return ParseNumber<double>(word);
}

// "1.5-2j".
std::optional<std::complex<double>> ParseComplex(std::string_view word, DataType dtype) {
  if (!word.ends_with('j')) return std::nullopt;
  word.remove_suffix(1);
  for (size_t sign = 1; sign < word.size(); ++sign) {
    if (word[sign] != '+' && word[sign] != '-') continue;
    const std::optional<double> real = ParseReal(word.substr(0, sign), dtype);
    const std::optional<double> imaginary = ParseReal(word.substr(sign), dtype);
    if (real && imaginary) return std::complex(*real, *imaginary);
  }
  return std::nullopt;
}

template <typename T>
Tensor ParseElements(std::span<const std::string_view> words, DataType dtype,
                     std::optional<T> (*parse)(std::string_view, DataType)) {
  std::vector<T> elements;
  for (const std::string_view word : words) {
    const std::optional<T> element = parse(word, dtype);
    if (!element) throw Error(fmt::format("{} is no {}", Quote(word), Name(dtype)));
    elements.push_back(*element);
  }
  const Tensor wide(semantics::kDtypeOf<T>, {std::ssize(elements)},
                    std::as_bytes(std::span(elements)));
  const Tensor tensor = Memory().Cast(wide, dtype);
  if (IsInteger(dtype) &&
      !std::ranges::equal(Memory().Cast(tensor, wide.dtype()).bytes(), wide.bytes())) {
    throw Error(fmt::format("a number is outside the range of {}", Name(dtype)));
  }
  return tensor;
}

Tensor ParseWithoutLine(std::string_view text) {
  const size_t open = text.find('[');
  const size_t close = text.find(']');
  const std::optional<DataType> dtype = FindDataTypeByShortName(Trim(text.substr(0, open)));
  if (!dtype || ByteSize(*dtype) == 0 || close == std::string_view::npos || close < open) {
    throw Error("a tensor starts with its dtype and shape, as in f32[2,3]");
  }
  std::vector<int64_t> shape;
  double count = 1;
  for (const std::string_view word : Split(text.substr(open + 1, close - open - 1), ",")) {
    shape.push_back(ParseNumber<int64_t>(word).value_or(-1));
    if (shape.back() < 0) throw Error(Quote(word) + " is no size");
    count *= static_cast<double>(shape.back());
  }
  const std::vector<std::string_view> words = Split(text.substr(close + 1), " \t\n");
  if (count != static_cast<double>(words.size())) {
    throw Error(fmt::format("the shape needs {} elements, and there are {}", count, words.size()));
  }
  if (IsComplex(*dtype)) return ParseElements(words, *dtype, ParseComplex).Reshaped(shape);
  if (IsFloat(*dtype)) return ParseElements(words, *dtype, ParseReal).Reshaped(shape);
  return ParseElements(words, *dtype, ParseInteger).Reshaped(shape);
}

}  // namespace

std::string PrintTensorType(const Tensor& tensor) {
  return fmt::format("{}[{}]", ShortName(tensor.dtype()), fmt::join(tensor.shape(), ","));
}

std::vector<std::complex<double>> ComplexElements(const Tensor& tensor) {
  const auto elements = Memory().As<std::complex<double>>(tensor);
  return {elements.begin(), elements.end()};
}

std::vector<std::string> PrintElements(const Tensor& tensor) {
  const DataType dtype = tensor.dtype();
  std::vector<std::string> words;
  if (!IsFloat(dtype) && !IsComplex(dtype)) {
    for (const int64_t element : Memory().As<int64_t>(tensor)) {
      words.push_back(dtype == DataType::kBool ? fmt::to_string(element != 0)
                                               : fmt::to_string(element));
    }
    return words;
  }
  for (const std::complex<double> element : ComplexElements(tensor)) {
    words.push_back(PrintReal(element.real(), dtype));
    if (!IsComplex(dtype)) continue;
    const std::string imaginary = PrintReal(element.imag(), dtype);
    words.back() += (imaginary.starts_with('-') ? "" : "+") + imaginary + 'j';
  }
  return words;
}

std::string PrintTensor(const Tensor& tensor) {
  constexpr int64_t kShortestRow = 3;
  // Narrow last dimensions share a line, so that a column does not fill the screen.
  int64_t row = 1;
  for (auto size = tensor.shape().rbegin(); size != tensor.shape().rend(); ++size) {
    if (row < (tensor.size() > 2 * kShortestRow * row ? kShortestRow : 2)) row *= *size;
  }
  std::string text = PrintTensorType(tensor) + '\n';
  int64_t count = 0;
  for (const std::string& word : PrintElements(tensor))
    text += word + (++count % row == 0 ? '\n' : ' ');
  return text;
}

Tensor ParseTensor(std::string_view text, uint32_t first_line) try {
  return ParseWithoutLine(text);
} catch (const Error& error) {
  throw Error(error.diagnostics()[0].message, Location::Text(first_line));
}

Tensor DecodeTensor(std::string_view npy) {
  return model::FromNumpyDtype(model::DecodeNpy(npy), DataType::kBFloat16);
}

}  // namespace pir::conformance
