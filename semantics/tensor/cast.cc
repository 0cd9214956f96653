// The one place that knows how each dtype is stored.
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <Eigen/Core>

#include "ir/base/dtypes.h"
#include "semantics/tensor/memory.h"

namespace pir::semantics {
namespace {

template <typename T>
constexpr bool kIsComplex = std::is_same_v<T, std::complex<float>> || std::is_same_v<T, Complex>;
template <typename T>
constexpr bool kIsHalf = std::is_same_v<T, Eigen::half> || std::is_same_v<T, Eigen::bfloat16>;

// As on x86-64, a float that the integer cannot hold gives the lowest one.
template <typename To, typename From>
To Truncated(From x) {
  using Wide = std::conditional_t<(std::numeric_limits<To>::digits > 31), int64_t, int32_t>;
  constexpr Wide kLowest = std::numeric_limits<Wide>::min();
  return static_cast<To>(std::abs(x) < -static_cast<From>(kLowest) ? static_cast<Wide>(x)
                                                                   : kLowest);
}

template <typename To, typename From>
To Converted(From x) {
  if constexpr (kIsHalf<From>) {
    return Converted<To>(static_cast<float>(x));
  } else if constexpr (std::is_same_v<To, bool>) {
    return x != From{};
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return Converted<To>(x.real());
  } else if constexpr (kIsComplex<To> && !kIsComplex<From>) {
    return To(static_cast<typename To::value_type>(x));
  } else if constexpr (kIsHalf<To>) {
    return To(static_cast<float>(x));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return Truncated<To>(x);
  } else {
    return static_cast<To>(x);  // NOLINT(bugprone-signed-char-misuse): int8 is a number.
  }
}

template <typename Visit>
void WithStorage(DataType dtype, const Visit& visit) {
  switch (dtype) {
    case DataType::kBool: return visit(bool{});
    case DataType::kUInt8: return visit(uint8_t{});
    case DataType::kInt8: return visit(int8_t{});
    case DataType::kUInt16: return visit(uint16_t{});
    case DataType::kInt16: return visit(int16_t{});
    case DataType::kUInt32: return visit(uint32_t{});
    case DataType::kInt32: return visit(int32_t{});
    case DataType::kUInt64: return visit(uint64_t{});
    case DataType::kInt64: return visit(int64_t{});
    case DataType::kFloat16: return visit(Eigen::half{});
    case DataType::kBFloat16: return visit(Eigen::bfloat16{});
    case DataType::kFloat32: return visit(float{});
    case DataType::kFloat64: return visit(double{});
    case DataType::kComplex64: return visit(std::complex<float>{});
    case DataType::kComplex128: return visit(Complex{});
    default: throw Error(fmt::format("pirkit cannot compute with {}", Name(dtype)));
  }
}

// Weights lie in their file without alignment, and a stored bool may be any byte.
template <typename To, typename From>
void ConvertAll(const std::byte* from, std::byte* to, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    std::conditional_t<std::is_same_v<From, bool>, uint8_t, From> stored;
    std::memcpy(static_cast<void*>(&stored), from + (i * sizeof(From)), sizeof(From));
    reinterpret_cast<To*>(to)[i] = Converted<To>(static_cast<From>(stored));
  }
}

}  // namespace

Tensor Memory::Cast(const Tensor& x, DataType dtype) const {
  const std::byte* const from = x.bytes().data();
  const size_t width = ByteSize(dtype);
  const bool is_same = x.dtype() == dtype && width != 0;
  const auto is_bit = [](std::byte byte) { return byte <= std::byte{1}; };
  if (is_same && reinterpret_cast<uintptr_t>(from) % std::min<size_t>(width, 8) == 0 &&
      (dtype != DataType::kBool || std::ranges::all_of(x.bytes(), is_bit)))
    return x;
  const std::shared_ptr<std::byte> to = Allocate(static_cast<uint64_t>(x.size()) * width);
  if (is_same && dtype != DataType::kBool) {
    std::ranges::copy(x.bytes(), to.get());
  } else {
    WithStorage(x.dtype(), [&]<typename From>(From /*sample*/) {
      WithStorage(dtype, [&]<typename To>(To /*sample*/) {
        ConvertAll<To, From>(from, to.get(), x.size());
      });
    });
  }
  Tensor out(dtype, x.shape(), to);
  out.set_lod(x.lod());
  return out;
}

}  // namespace pir::semantics
