// A tensor's elements as numbers that a kernel can compute with.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>
#include <pirkit/semantics/tensor.h>

namespace pir::semantics {

/// A shape, a position in one, or the steps between positions.
using Dims = std::vector<int64_t>;
using Complex = std::complex<double>;

/// How many elements a shape has. Throws `Error` for a negative size, or a count past any memory.
int64_t Count(const Dims& shape);
void RequireSameCount(const Dims& from, const Dims& to);
/// The steps of a tensor in row-major order.
Dims StridesOf(const Dims& shape);
/// Counted from the front. Throws `Error` if there is no such axis. Rank 0 has the axes 0 and -1.
size_t AxisAmong(int64_t axis, size_t rank);
/// For messages: "[2, 3]".
std::string Str(const Dims& dims);
/// Calls `visit` for each position in `shape`, in row-major order.
void ForEachPosition(const Dims& shape, absl::FunctionRef<void(const Dims&)> visit);
/// `shape` as three sizes: of all axes before `axis`, of that axis, and of all after it.
Dims AroundAxis(const Dims& shape, int64_t axis);

[[noreturn]] void ThrowOutOfRange(int64_t index, int64_t size);
[[noreturn]] void ThrowWrongRank(const Dims& shape, size_t wanted);

inline int64_t Checked(int64_t index, int64_t size) {
  if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(size)) ThrowOutOfRange(index, size);
  return index;
}

/// The dtype that is stored as `T`.
template <typename T>
inline constexpr DataType kDtypeOf = DataType::kUndefined;
template <>
inline constexpr DataType kDtypeOf<bool> = DataType::kBool;
template <>
inline constexpr DataType kDtypeOf<int64_t> = DataType::kInt64;
template <>
inline constexpr DataType kDtypeOf<float> = DataType::kFloat32;
template <>
inline constexpr DataType kDtypeOf<double> = DataType::kFloat64;
template <>
inline constexpr DataType kDtypeOf<Complex> = DataType::kComplex128;

/// A handle: copies share the elements. Every index is checked, and a wrong one throws `Error`.
template <typename T>
class Array {
 public:
  Array() = default;
  Array(Dims shape, std::shared_ptr<T> elements)
      : shape_(std::move(shape)), size_(Count(shape_)), elements_(std::move(elements)) {}
  template <typename U>
    requires std::is_same_v<const U, T>
  Array(const Array<U>& other)  // NOLINT(google-explicit-constructor)
      : Array(other.shape(), other.elements()) {}

  const Dims& shape() const { return shape_; }
  int64_t rank() const { return std::ssize(shape_); }
  /// A negative axis counts from the end.
  int64_t dim(int64_t axis) const {
    return shape_[Checked(axis < 0 ? axis + rank() : axis, rank())];
  }
  int64_t size() const { return size_; }
  const std::shared_ptr<T>& elements() const { return elements_; }
  T* begin() const { return elements_.get(); }
  T* end() const { return begin() + size_; }

  /// By its place in row-major order.
  T& operator[](int64_t index) const { return begin()[Checked(index, size_)]; }
  /// By one index for each axis.
  template <typename... Index>
  T& operator()(Index... indices) const {
    if (sizeof...(indices) != shape_.size()) ThrowWrongRank(shape_, sizeof...(indices));
    int64_t offset = 0;
    const int64_t* size = shape_.data();
    ((offset = (offset * *size) + Checked(indices, *size), ++size), ...);
    return begin()[offset];
  }
  T& at(const Dims& position) const {
    if (position.size() != shape_.size()) ThrowWrongRank(shape_, position.size());
    int64_t offset = 0;
    for (size_t i = 0; i < shape_.size(); ++i)
      offset = (offset * shape_[i]) + Checked(position[i], shape_[i]);
    return begin()[offset];
  }

  Array Reshaped(Dims shape) const {
    RequireSameCount(shape_, shape);
    return {std::move(shape), elements_};
  }
  /// The same elements, which must not be changed afterwards.
  Tensor tensor() const {
    return {
        kDtypeOf<std::remove_const_t<T>>, shape_,
        std::shared_ptr<const std::byte>(elements_, reinterpret_cast<const std::byte*>(begin()))};
  }

 private:
  Dims shape_;
  int64_t size_ = 0;
  std::shared_ptr<T> elements_;
};

}  // namespace pir::semantics
