#include "model/identify.h"

#include <algorithm>
#include <string>

#include "ir/base/strings.h"
#include "model/output_set.h"
#include "model/weights/bytes.h"

namespace pir::model {
namespace {

using namespace std::string_view_literals;  // For signatures with zero bytes.

struct Signature {
  size_t offset;
  std::string_view bytes;
  std::string_view explanation;
};

constexpr std::string_view kPickle =
    "this is a Python pickle, such as a .pdparams checkpoint, which has no program; load it into "
    "its network, and export that with paddle.jit.save";
constexpr std::string_view kUtf16 = "this is UTF-16 text; save it as UTF-8";

constexpr Signature kSignatures[] = {
    {0, kUnfinishedSave,
     "a save of this model was cut short; save it again, or open this file as text, which says how "
     "to finish that save"},
    {0, "version https://git-lfs",
     "this is a Git LFS pointer, not the file that it stands for; fetch that with `git lfs pull`"},
    {0, "PK\x03\x04", "this is a zip archive; unpack it, and name the model's folder"},
    {0, "\x1f\x8b", "this is a gzip archive; unpack it, and name the model's folder"},
    {0, "\xfd\x37zXZ", "this is an xz archive; unpack it, and name the model's folder"},
    {0, "BZh", "this is a bzip2 archive; unpack it, and name the model's folder"},
    {0, "\x28\xb5\x2f\xfd", "this is a zstd archive; unpack it, and name the model's folder"},
    {0, "7z\xbc\xaf", "this is a 7z archive; unpack it, and name the model's folder"},
    {0, "Rar!", "this is a RAR archive; unpack it, and name the model's folder"},
    {257, "ustar\0"sv, "this is a tar archive; unpack it, and name the model's folder"},
    {257, "ustar  \0"sv, "this is a tar archive; unpack it, and name the model's folder"},
    {0, "\x80\x02", kPickle},
    {0, "\x80\x03", kPickle},
    {0, "\x80\x04", kPickle},
    {0, "\x80\x05", kPickle},
    {0, "\x93NUMPY",
     "this is one .npy array, which has no name; numpy.savez stores arrays by name"},
    {0, "GGUF", "this is a GGUF model; pirkit reads only Paddle's"},
    {4, "TFL3", "this is a TFLite model; pirkit reads only Paddle's"},
    {0, "\x89HDF", "this is an HDF5 file, such as a Keras model; pirkit reads only Paddle's"},
    {0, "\x1b[", "this is text with terminal colour codes; print it again without colour"},
    {0, "\xff\xfe", kUtf16},
    {0, "\xfe\xff", kUtf16},
};

// An ONNX model opens with its small IR version in field 1, and goes on with field 2 to 8.
bool IsOnnx(std::string_view bytes) {
  constexpr std::string_view kSecondTags = "\x12\x1a\x22\x28\x32\x3a\x42";
  return bytes.size() > 3 && bytes[0] == '\x08' && bytes[1] > 0 && bytes[1] < 32 &&
         kSecondTags.find(bytes[2]) != std::string_view::npos;
}

// A record of weights opens with a zero version and the number of its LoD levels.
bool IsWeights(std::string_view bytes) {
  return bytes.size() > 20 && bytes.starts_with("\0\0\0\0"sv) &&
         bytes.substr(5).starts_with("\0\0\0\0\0\0\0"sv) &&
         bytes.substr(0, 20).find_first_not_of('\0') != std::string_view::npos;
}

// The size of its header comes first, and may look like any other signature.
bool IsSafetensors(std::string_view bytes) {
  return bytes.size() > 8 && !bytes.starts_with("\0\0\0\0"sv) &&
         bytes.substr(4).starts_with("\0\0\0\0"sv) && Trim(bytes.substr(8)).starts_with('{');
}

// A zip archive whose first entry is an array.
bool IsNpz(std::string_view bytes) {
  constexpr size_t kNameSizeAt = 26;
  constexpr size_t kNameAt = 30;
  return bytes.size() > kNameAt && bytes.starts_with("PK\3\4") &&
         bytes.substr(kNameAt, ReadLittleEndian(bytes.substr(kNameSizeAt, 2))).ends_with(".npy");
}

}  // namespace

std::optional<std::string_view> ExplainForeign(std::string_view bytes) {
  bytes = bytes.substr(0, kHeadBytes);
  if (bytes.empty()) return "the file is empty; was its download or export cut short?";
  if (IsSafetensors(bytes)) {
    return "this is a safetensors file, which has weights but no program; name the program, and "
           "give this file as --params";
  }
  if (IsNpz(bytes)) {
    return "this is a .npz archive, which has arrays but no program; name the program, and give "
           "weights as --params";
  }
  const std::string_view text = StripBom(bytes);
  for (const auto& [offset, signature, explanation] : kSignatures) {
    if (offset < text.size() && text.substr(offset).starts_with(signature)) return explanation;
  }
  if (IsOnnx(bytes)) return "this is an ONNX model; convert it to Paddle first, as X2Paddle does";
  const std::string start = Lowercase(Trim(text).substr(0, 16));
  for (const std::string_view tag : {"<!doctype", "<html", "<head", "<body", "<?xml", "<!--"}) {
    if (start.starts_with(tag)) {
      return "this is an HTML or XML page, perhaps from a failed download; fetch the raw file";
    }
  }
  return std::nullopt;
}

WeightsForm IdentifyWeights(std::string_view bytes) {
  if (IsSafetensors(bytes)) return WeightsForm::kSafetensors;
  // An archive without entries has only its closing record.
  const bool is_zip = bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
  return is_zip ? WeightsForm::kNpz : WeightsForm::kPaddle;
}

bool IsJsonObject(std::string_view bytes) {
  const std::string_view text = Trim(StripBom(bytes));
  return text.starts_with('{') && Trim(text.substr(1)).starts_with('"');
}

Format IdentifyProgram(std::string_view bytes) {
  if (const auto explanation = ExplainForeign(bytes)) throw Error(std::string(*explanation));
  if (IsWeights(bytes)) {
    throw Error("this is a weights file; name the .pdmodel or .json that goes with it");
  }
  // A legacy program can start with a newline and a brace, but control bytes follow at once.
  const bool is_binary = std::ranges::any_of(bytes.substr(0, 16), [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  });
  if (is_binary) return Format::kLegacy;
  return IsJsonObject(bytes) ? Format::kJson : Format::kText;
}

}  // namespace pir::model
