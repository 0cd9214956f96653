#include "conformance/values/tolerance.h"

#include <cmath>

#include <fmt/format.h>

#include "conformance/values/tensor_text.h"
#include "ir/base/dtypes.h"

namespace pir::conformance {
namespace {

struct Tolerance {
  double relative;
  double absolute;
};

Tolerance ToleranceOf(DataType dtype) {
  switch (dtype) {
    case DataType::kFloat64:
    case DataType::kComplex128: return {1e-6, 1e-8};
    case DataType::kFloat16: return {4e-3, 1e-3};
    case DataType::kBFloat16: return {1.6e-2, 4e-3};
    default: return {1e-4, 1e-5};
  }
}

bool IsNear(double expected, double actual, double allowed) {
  if (std::isnan(expected)) return std::isnan(actual);
  return std::isinf(expected) ? actual == expected : std::abs(actual - expected) <= allowed;
}

std::vector<size_t> WrongElements(const Tensor& expected, const Tensor& actual) {
  std::vector<size_t> wrong;
  if (!IsFloat(expected.dtype()) && !IsComplex(expected.dtype())) {
    const std::vector<std::string> wanted = PrintElements(expected);
    const std::vector<std::string> given = PrintElements(actual);
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i] != given[i]) wrong.push_back(i);
    }
    return wrong;
  }
  const Tolerance tolerance = ToleranceOf(expected.dtype());
  const std::vector<std::complex<double>> wanted = ComplexElements(expected);
  const std::vector<std::complex<double>> given = ComplexElements(actual);
  for (size_t i = 0; i < wanted.size(); ++i) {
    const double size = std::abs(wanted[i]);
    const double allowed =
        tolerance.absolute + (std::isfinite(size) ? tolerance.relative * size : 0);
    if (!IsNear(wanted[i].real(), given[i].real(), allowed) ||
        !IsNear(wanted[i].imag(), given[i].imag(), allowed)) {
      wrong.push_back(i);
    }
  }
  return wrong;
}

}  // namespace

std::string CompareTensors(const Tensor& expected, const Tensor& actual) {
  constexpr int64_t kMostShown = 1000;
  std::string fault;
  if (expected.dtype() != actual.dtype()) {
    fault = "has another dtype";
  } else if (expected.shape() != actual.shape()) {
    fault = "has another shape";
  } else if (const std::vector<size_t> wrong = WrongElements(expected, actual); !wrong.empty()) {
    fault = fmt::format("has other values: {} of {}, first at element {}", wrong.size(),
                        expected.size(), wrong[0]);
  } else {
    return {};
  }
  const auto show = [](const Tensor& tensor) {
    return tensor.size() > kMostShown ? PrintTensorType(tensor) + '\n' : PrintTensor(tensor);
  };
  return fmt::format("{}\nexpected {}actual {}", fault, show(expected), show(actual));
}

}  // namespace pir::conformance
