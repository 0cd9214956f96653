#include "model/differences.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/strings.h"
#include "model/origin.h"
#include "model/source_files.h"
#include "model/weights.h"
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
  if (model.weights.source.empty()) throw Error("no weights were found", {}, model.file.string());
  const std::vector<Record> records = LocateWeights(model.weights);
  const std::vector<size_t> positions = MatchWeights(model.weights, wanted);
  std::map<std::string, Record> by_name;
  for (size_t i = 0; i < wanted.size(); ++i) by_name[wanted[i].name] = records[positions[i]];
  return by_name;
}

std::string TypeOf(const Record& record) {
  return fmt::format("{}[{}]", Name(record.dtype), fmt::join(record.dims, ","));
}

// How two records of one type differ, or an empty string.
std::string ElementDifference(const InputFile& a, const Record& first, const InputFile& b,
                              const Record& second) {
  constexpr uint64_t kStep = 1 << 20;
  const size_t width = ByteSize(first.dtype);
  const uint64_t size = first.offset + first.size - first.elements;
  uint64_t count = 0;
  uint64_t earliest = 0;
  for (uint64_t done = 0; done < size; done += kStep) {
    const size_t step = std::min(kStep, size - done);
    const std::string left = a.Read(first.elements + done, step);
    const std::string right = b.Read(second.elements + done, step);
    if (left == right) continue;
    for (size_t at = 0; at < std::min(left.size(), right.size()); at += width) {
      if (left.compare(at, width, right, at, width) != 0 && count++ == 0)
        earliest = (done + at) / width;
    }
  }
  RefuseChanged(a);
  RefuseChanged(b);
  if (count == 0) return {};
  return fmt::format("differs in {} of {} elements, first in element {}", count, size / width,
                     earliest);
}

}  // namespace

std::optional<Program> WithCalibration(const Model& model) {
  if (!model.origin || !model.origin->legacy) return std::nullopt;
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
      add(name, ElementDifference(*OpenSource(first.weights, record.file), record,
                                  *OpenSource(second.weights, other->second.file), other->second));
    }
  }
  for (const auto& [name, record] : right) {
    if (!left.contains(name)) add(name, "is only in the second model");
  }
  return differences;
}

}  // namespace pir::model
