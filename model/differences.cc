#include "model/differences.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/origin.h"
#include "model/weights.h"
#include "model/weights/weight_reader.h"
#include "translate/legacy/calibration.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

Attribute ToAttribute(Context& context, const legacy::AttrValue& value) {
  std::vector<Attribute> items;
  for (const std::string_view text : value.texts) items.push_back(Attribute::String(context, text));
  const bool is_narrow =
      value.kind == legacy::AttrKind::kFloat || value.kind == legacy::AttrKind::kFloats;
  for (const legacy::Number& number : value.numbers) {
    if (number.kind == legacy::Number::Kind::kBool) {
      items.push_back(Attribute::Bool(context, number.integer != 0));
    } else if (number.kind == legacy::Number::Kind::kInteger) {
      items.push_back(Attribute::Int64(context, number.integer));
    } else {
      items.push_back(is_narrow ? Attribute::Float32(context, static_cast<float>(number.real))
                                : Attribute::Float64(context, number.real));
    }
  }
  return legacy::IsList(value.kind) ? Attribute::Array(context, items) : items[0];
}

std::map<std::string, Record> RecordsByName(const Model& model) {
  const std::vector<Weight> wanted = ExpectedWeights(model.program);
  if (wanted.empty()) return {};
  if (!HasWeights(model.weights)) throw Error("no weights were found", {}, model.file.string());
  const WeightReader reader(model.weights);
  std::map<std::string, Record> by_name;
  for (const Weight& weight : wanted) by_name[weight.name] = reader.At(weight.name);
  return by_name;
}

std::string TypeOf(const Record& record) { return TypeText(record.dtype, record.dims); }

// How the elements of two tensors of the type of `record` differ, or an empty string.
std::string ElementDifference(const Record& record, Stream& a, Stream& b) {
  const size_t width = ByteSize(record.dtype);
  const uint64_t size = record.elements.size;
  uint64_t count = 0;
  uint64_t earliest = 0;
  for (uint64_t done = 0; done < size; done += kStepBytes) {
    const auto step = static_cast<size_t>(std::min(kStepBytes, size - done));
    const std::string left = a.Read(step);
    const std::string right = b.Read(step);
    if (left == right) continue;
    for (size_t at = 0; at < step; at += width) {
      if (left.compare(at, width, right, at, width) != 0 && count++ == 0)
        earliest = (done + at) / width;
    }
  }
  if (count == 0) return {};
  return fmt::format("differs in {} of {} elements, first in element {}", count, size / width,
                     earliest);
}

}  // namespace

std::optional<Program> WithCalibration(const Model& model) {
  if (!HasOwnFile(model)) return std::nullopt;
  const legacy::Program source = legacy::Read(*model.origin->legacy);
  if (!legacy::HasCalibration(source)) return std::nullopt;
  Program copy = model.program.Clone();
  // The last op that a legacy op became gives its result.
  std::map<std::pair<uint32_t, uint32_t>, Operation*> last_ops;
  copy.block()->Walk([&](Operation& op) {
    const Location location = op.location();
    if (location.kind() != Location::Kind::kLegacy || op.name().starts_with("builtin.")) return;
    last_ops[{location.block(), location.op()}] = &op;
  });
  for (const auto& [place, op] : last_ops) {
    const auto [block, index] = place;
    if (block >= source.blocks.size() || index >= source.blocks[block].ops.size()) continue;
    for (const legacy::Attr& attr : source.blocks[block].ops[index].attrs) {
      if (!legacy::IsCalibration(attr) || op->attribute(attr.name)) continue;
      op->set_attribute(attr.name, ToAttribute(copy.context(), attr.Decode()));
    }
  }
  return copy;
}

std::vector<WeightDifference> CompareWeights(const Model& first, const Model& second) {
  const std::map<std::string, Record> left = RecordsByName(first);
  const std::map<std::string, Record> right = RecordsByName(second);
  std::vector<WeightDifference> differences;
  const auto add = [&](const std::string& name, std::string_view how) {
    if (!how.empty())
      differences.push_back({name, fmt::format("the weight {} {}", Quote(name), how)});
  };
  for (const auto& [name, record] : left) {
    const auto other = right.find(name);
    if (other == right.end()) {
      add(name, "is only in the first model");
    } else if (TypeOf(record) != TypeOf(other->second)) {
      add(name, fmt::format("is {} versus {}", TypeOf(record), TypeOf(other->second)));
    } else {
      add(name, ElementDifference(record, *Open(first.weights, record.elements),
                                  *Open(second.weights, other->second.elements)));
    }
  }
  for (const auto& [name, record] : right) {
    if (!left.contains(name)) add(name, "is only in the second model");
  }
  return differences;
}

}  // namespace pir::model
