#include <pirkit/ir/type.h>

#include <absl/container/inlined_vector.h>

#include "ir/base/limits.h"
#include "ir/core/storage.h"

namespace pir {
namespace {

using detail::Family;
using detail::Storage;

// A shaped type is stored as 64-bit words: one of small fields, the offset, the dimensions, and
// then each LoD level as its length and its offsets. An element type has the first word only.
constexpr size_t kHeaderWords = 2;
constexpr int kLayoutShift = 8;
constexpr int kDeviceShift = 16;  // Holds the device plus one, or 0 for none.
constexpr int kRankShift = 32;

template <typename T>
const detail::Node* InternType(Context& context, TypeKind kind, std::span<const T> items) {
  return Storage::Of(context).Intern(Family::kType, static_cast<uint8_t>(kind), items);
}

}  // namespace

Type Type::Tensor(Context& context, DataType dtype, std::span<const int64_t> dims) {
  return Shaped(context, {.dtype = dtype, .dims = dims});
}

Type Type::Shaped(Context& context, const TensorDesc& desc) {
  if (desc.kind > TypeKind::kSparseCsr) throw Error("this kind of type has no shape");
  if (desc.dims.size() > kMaxDimensions) throw Error(std::string(kTooManyDimensions));
  const int64_t device = desc.device ? static_cast<int64_t>(*desc.device) + 1 : 0;
  absl::InlinedVector<int64_t, 12> words = {
      static_cast<int64_t>(desc.dtype) | (static_cast<int64_t>(desc.layout) << kLayoutShift) |
          (device << kDeviceShift) | (static_cast<int64_t>(desc.dims.size()) << kRankShift),
      static_cast<int64_t>(desc.offset)};
  for (const int64_t size : desc.dims) words.push_back(size);
  for (const std::vector<uint64_t>& level : desc.lod) {
    words.push_back(static_cast<int64_t>(level.size()));
    for (const uint64_t offset : level) words.push_back(static_cast<int64_t>(offset));
  }
  return Wrap(InternType<int64_t>(context, desc.kind, words));
}

Type Type::Element(Context& context, DataType dtype) {
  const int64_t word[] = {static_cast<int64_t>(dtype)};
  return Wrap(InternType<int64_t>(context, TypeKind::kElement, word));
}

Type Type::Vector(Context& context, std::span<const Type> elements) {
  return Wrap(InternType(context, TypeKind::kVector, elements));
}

Type Type::Unit(Context& context, TypeKind kind) {
  if (kind < TypeKind::kStack || kind > TypeKind::kOutlet)
    throw Error("this kind of type has parts");
  return Wrap(InternType<char>(context, kind, {}));
}

Type Type::Opaque(Context& context, std::string_view text) {
  return Wrap(InternType<char>(context, TypeKind::kOpaque, text));
}

DataType Type::dtype() const {
  if (!is_shaped() && !is(TypeKind::kElement)) return DataType::kUndefined;
  return static_cast<DataType>(node().items<int64_t>()[0] & 0xFF);
}

std::span<const int64_t> Type::dims() const {
  if (!is_shaped()) return {};
  const auto words = node().items<int64_t>();
  return words.subspan(kHeaderWords, static_cast<size_t>(words[0] >> kRankShift));
}

TensorDesc Type::desc() const {
  if (!is_shaped()) throw Error("the type has no shape");
  auto words = node().items<int64_t>();
  TensorDesc desc{.kind = kind(),
                  .dtype = dtype(),
                  .dims = dims(),
                  .layout = static_cast<Layout>((words[0] >> kLayoutShift) & 0xFF),
                  .offset = static_cast<uint64_t>(words[1])};
  if (const int64_t device = (words[0] >> kDeviceShift) & 0xFF; device != 0) {
    desc.device = static_cast<Device>(device - 1);
  }
  for (words = words.subspan(kHeaderWords + desc.dims.size()); !words.empty();) {
    const auto level = words.subspan(1, static_cast<size_t>(words[0]));
    desc.lod.emplace_back(level.begin(), level.end());
    words = words.subspan(1 + level.size());
  }
  return desc;
}

std::span<const Type> Type::elements() const {
  return is(TypeKind::kVector) ? node().items<Type>() : std::span<const Type>();
}

std::string_view Type::text() const { return is(TypeKind::kOpaque) ? node().text() : ""; }

Type Type::CopyTo(Context& context) const {
  if (!*this) return {};
  if (kind() != TypeKind::kVector) return Wrap(InternType<char>(context, kind(), node().text()));
  std::vector<Type> copies;
  for (const Type element : elements()) copies.push_back(element.CopyTo(context));
  return Vector(context, copies);
}

}  // namespace pir
