#include "model/npy.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/weights/record.h"
#include "semantics/tensor/memory.h"

namespace pir::model {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kNpyAlignment = 64;
constexpr size_t kNpyMaxRank = 64;

constexpr std::pair<std::string_view, DataType> kNpyDtypes[] = {
    {"b1", DataType::kBool},      {"u1", DataType::kUInt8},       {"i1", DataType::kInt8},
    {"u2", DataType::kUInt16},    {"i2", DataType::kInt16},       {"u4", DataType::kUInt32},
    {"i4", DataType::kInt32},     {"u8", DataType::kUInt64},      {"i8", DataType::kInt64},
    {"f2", DataType::kFloat16},   {"f4", DataType::kFloat32},     {"f8", DataType::kFloat64},
    {"c8", DataType::kComplex64}, {"c16", DataType::kComplex128},
};

[[noreturn]] void RefuseNpyHeader(std::string_view header) {
  throw Error(fmt::format("the header of the array is damaged: {}", Quote(header)));
}

// The header is a Python dictionary. Gives the text from the value of `key` on.
std::string_view AfterNpyKey(std::string_view header, std::string_view key) {
  size_t at = header.find(fmt::format("'{}'", key));
  if (at == std::string_view::npos) at = header.find(fmt::format("\"{}\"", key));
  if (at == std::string_view::npos) RefuseNpyHeader(header);
  const std::string_view rest = Trim(header.substr(at + key.size() + 2));
  if (!rest.starts_with(':')) RefuseNpyHeader(header);
  return Trim(rest.substr(1));
}

void ParseNpyDtype(std::string_view header, NpyHeader& parsed) {
  std::string_view text = AfterNpyKey(header, "descr");
  if (text.starts_with('[')) throw Error("the array holds records, and not plain numbers");
  if (!text.starts_with('\'') && !text.starts_with('"')) RefuseNpyHeader(header);
  text = text.substr(1, text.find(text[0], 1) - 1);
  parsed.is_big_endian = text.starts_with('>');
  const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) {
    throw Error(
        "the array holds pickled objects, which pirkit never loads; save an array of numbers");
  }
  const auto* const found =
      std::ranges::find(kNpyDtypes, code, &std::pair<std::string_view, DataType>::first);
  if (found == std::end(kNpyDtypes))
    throw Error(fmt::format("a tensor cannot hold NumPy's dtype {}", Quote(text)));
  parsed.dtype = found->second;
}

NpyHeader ParseNpyHeader(std::string_view header) {
  NpyHeader parsed;
  ParseNpyDtype(header, parsed);
  const std::string_view order = AfterNpyKey(header, "fortran_order");
  parsed.is_fortran = order.starts_with("True");
  if (!parsed.is_fortran && !order.starts_with("False")) RefuseNpyHeader(header);
  const std::string_view shape = AfterNpyKey(header, "shape");
  const size_t end = shape.find(')');
  if (!shape.starts_with('(') || end == std::string_view::npos) RefuseNpyHeader(header);
  for (std::string_view piece : Split(shape.substr(1, end - 1), ",")) {
    if (piece.ends_with('L')) piece.remove_suffix(1);  // Python 2 wrote its long integers so.
    const int64_t size = ParseNumber<int64_t>(piece).value_or(-1);
    if (size < 0 || parsed.shape.size() == kNpyMaxRank) RefuseNpyHeader(header);
    parsed.shape.push_back(size);
  }
  return parsed;
}

// Takes the header off the front of `bytes`.
std::string_view TakeNpyHeader(std::string_view& bytes) {
  if (!bytes.starts_with(kNpyMagic)) throw Error("this is no .npy array, as numpy.save writes one");
  const auto take = [&](size_t count) {
    if (count > bytes.size()) throw Error("the array is truncated: it ends inside its header");
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  take(kNpyMagic.size());
  const auto version = static_cast<uint8_t>(take(2)[0]);
  if (version < 1 || version > 3)
    throw Error(fmt::format("version {} of the .npy format is unknown", version));
  return take(static_cast<size_t>(ReadLittleEndian(take(version == 1 ? 2 : 4))));
}

}  // namespace

NpyHeader ReadNpyHeader(std::string_view start, uint64_t size) {
  std::string_view rest = start;
  NpyHeader header = ParseNpyHeader(TakeNpyHeader(rest));
  header.size = start.size() - rest.size();
  if (BytesOf(header.dtype, header.shape) != size - header.size) {
    throw Error(fmt::format(
        "the array is truncated or damaged: {} bytes follow its header, for {} of shape {}",
        size - header.size, Name(header.dtype), semantics::Str(header.shape)));
  }
  return header;
}

void MakeLittleEndian(const NpyHeader& header, std::span<std::byte> elements) {
  const size_t word = ByteSize(header.dtype) / (IsComplex(header.dtype) ? 2 : 1);
  for (size_t i = 0; header.is_big_endian && i < elements.size(); i += word)
    std::ranges::reverse(elements.subspan(i, word));
}

Tensor DecodeNpy(std::string_view bytes) {
  const NpyHeader header = ReadNpyHeader(bytes, bytes.size());
  bytes.remove_prefix(header.size);
  const semantics::Memory memory;
  const std::shared_ptr<std::byte> elements = memory.Allocate(bytes.size());
  const std::span<std::byte> copy(elements.get(), bytes.size());
  std::ranges::copy(std::as_bytes(std::span(bytes)), copy.begin());
  if (header.dtype == DataType::kBool) {
    for (std::byte& flag : copy) flag = static_cast<std::byte>(flag != std::byte{0});
  }
  MakeLittleEndian(header, copy);
  if (!header.is_fortran || bytes.empty()) return {header.dtype, header.shape, elements};
  const semantics::Dims reversed(header.shape.rbegin(), header.shape.rend());
  semantics::Dims strides = semantics::StridesOf(reversed);
  std::ranges::reverse(strides);
  return memory.Strided({header.dtype, reversed, elements}, header.shape, strides);
}

std::string EncodeNpyHeader(DataType dtype, std::span<const int64_t> shape) {
  const auto* const found = std::ranges::find(kNpyDtypes, NumpyDtype(dtype),
                                              &std::pair<std::string_view, DataType>::second);
  if (found == std::end(kNpyDtypes))
    throw Error(fmt::format("NumPy has no dtype for {}", Name(dtype)));
  if (shape.size() > kNpyMaxRank)
    throw Error(fmt::format("NumPy has no arrays of rank {}", shape.size()));
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   ByteSize(dtype) == 1 ? '|' : '<', found->first,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t kPrefix = kNpyMagic.size() + 4;  // With the version and the header's length.
  header.append(kNpyAlignment - 1 - ((kPrefix + header.size()) % kNpyAlignment), ' ');
  header += '\n';
  std::string bytes(kNpyMagic);
  bytes +=
      {'\1', '\0', static_cast<char>(header.size() & 0xFF), static_cast<char>(header.size() >> 8)};
  return bytes + header;
}

std::string EncodeNpy(const Tensor& tensor) {
  std::string bytes = EncodeNpyHeader(tensor.dtype(), tensor.shape());
  if (tensor.size() > 0)
    bytes.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
  return bytes;
}

DataType NumpyDtype(DataType dtype) {
  if (dtype == DataType::kBFloat16) return DataType::kUInt16;
  return dtype == DataType::kFloat8E4M3FN || dtype == DataType::kFloat8E5M2 ? DataType::kInt8
                                                                            : dtype;
}

Tensor FromNumpyDtype(const Tensor& tensor, DataType wanted) {
  if (!tensor || tensor.dtype() == wanted || tensor.dtype() != NumpyDtype(wanted)) return tensor;
  Tensor retyped(wanted, tensor.shape(), tensor.elements());
  retyped.set_lod(tensor.lod());
  return retyped;
}

}  // namespace pir::model
