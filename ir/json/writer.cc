// Writes the structure of PIR JSON, laid out as Paddle does: one line, with keys in byte order.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <pirkit/ir/json.h>

#include "ir/base/memory.h"
#include "ir/json/term_writer.h"
#include "ir/json/vocabulary.h"
#include "ir/spec/op_spec.h"

namespace pir {
namespace json {
namespace {

// Paddle keeps these two apart, under "OA".
bool IsResultAttribute(std::string_view name) {
  return name == "persistable" || name == "stop_gradient";
}

class Writer {
 public:
  Writer(const Program& program, const SpecTable& specs)
      : program_(program),
        specs_(specs),
        terms_(program.context().interned_count()),
        numbers_(program.context().value_count()) {}

  std::string Write() && {
    const ReleaseInfo& release = Describe(program_.release());
    if (release.json_version == 0) {
      throw Error(fmt::format("Paddle {} has no JSON format", release.name));
    }
    constexpr size_t kTypicalBytesPerValue = 640;
    out_.reserve(kTypicalBytesPerValue * numbers_.size());
    PreferHugePages(out_.data(), out_.capacity());
    // Paddle's loaders read no weights unless the file is marked as trainable.
    out_ += R"({"base_code":{"magic":"pir","trainable":true,"version":)";
    AppendInteger(out_, release.json_version);
    out_ += R"(},"program":{"regions":[)";
    try {
      WriteRegion(*program_.block());
    } catch (const Error& error) {
      if (op_ == nullptr) throw;
      throw Error(fmt::format("{}: {}", op_->name(), error.diagnostics()[0].message),
                  op_->location());
    }
    Close("]}}");
    return std::move(out_);
  }

 private:
  // A part of the output. Text that recurs is formatted once, and then copied from there.
  struct Piece {
    size_t start = 0;
    size_t size = 0;
  };
  // What surrounds the operands and results of an op.
  struct Frame {
    Piece head;
    Piece tail;
  };

  template <typename Format>
  void Repeat(Piece& piece, const Format& format) {
    if (piece.size != 0) {
      out_.append(out_, piece.start, piece.size);
      return;
    }
    const size_t start = out_.size();
    format();
    piece = {start, out_.size() - start};
  }

  // Every item of a list is written with a comma, which the last one loses here. So no piece
  // may end in a comma.
  void Close(std::string_view text) {
    if (out_.back() == ',') out_.pop_back();
    out_ += text;
  }

  void WriteRegion(const Block& block) {
    out_ += fmt::format(R"({{"#":"region_{0}","blocks":[{{"#":"block_{0}","args":[)", regions_++);
    for (const Value argument : block.args()) WriteDefinition(argument);
    if (!block.kwargs().empty()) Close(R"(],"kwargs":[)");
    for (const Value argument : block.kwargs()) WriteDefinition(argument);
    Close(R"(],"ops":[)");
    for (const Operation& op : block) {
      op_ = &op;
      op.naming() == Naming::kParameter ? WriteParameter(op) : WriteOp(op);
    }
    Close("]}]},");
  }

  void WriteDefinition(Value value) {
    const bool is_argument = value.is_argument();
    const int32_t number = is_argument ? --last_argument_ : ++last_result_;
    numbers_[value.id()] = number;
    out_ += is_argument ? std::string_view(R"({"#":)") : R"({"%":)";
    AppendInteger(out_, number);
    const Type type = value.type();
    Repeat(type ? terms_[type.id()] : null_type_, [&] { AppendType(out_ += R"(,"TT":)", type); });
    if (is_argument && value.keyword()) AppendString(out_ += R"(,"key":)", *value.keyword());
    out_ += "},";
  }

  void WriteAttribute(const NamedAttribute& entry) {
    Repeat(terms_[entry.value.id()], [&] { AppendAttribute(out_ += R"({"AT":)", entry.value); });
    Repeat(terms_[entry.name.id()], [&] { AppendString(out_ += R"(,"N":)", entry.name.str()); });
    out_ += "},";
  }

  void WriteHead(const Operation& op) {
    const std::string_view name = op.name();
    if (name.empty() || name == kParameterTag) throw Error("JSON cannot hold an op of this name");
    const size_t dot = std::min(name.find('.'), name.size());
    const std::string_view dialect = TagOf(kDialects, name.substr(0, dot));
    out_ += R"({"#":)";
    AppendString(out_, dialect.empty() ? name : std::string(dialect).append(name.substr(dot)));
    out_ += R"(,"A":[)";
    // Paddle lists those of the op's definition first, in its order.
    const auto [cached, is_new] = op_specs_.try_emplace(op.op_name().id());
    if (is_new) cached->second = specs_.Find(name, program_.release());
    absl::InlinedVector<NamedAttribute, 16> rest(op.attributes().begin(), op.attributes().end());
    for (size_t i = 0; cached->second != nullptr && i < cached->second->attributes.size(); ++i) {
      const auto entry = std::ranges::find(rest, cached->second->attributes[i].name,
                                           [](const NamedAttribute& e) { return e.name.str(); });
      if (entry == rest.end() || IsResultAttribute(entry->name.str())) continue;
      WriteAttribute(*entry);
      rest.erase(entry);
    }
    for (const NamedAttribute& entry : rest) {
      if (!IsResultAttribute(entry.name.str())) WriteAttribute(entry);
    }
    Close(R"(],"I":[)");
  }

  void WriteTail(const Operation& op) {
    out_ += R"(],"OA":[)";
    for (const NamedAttribute& entry : op.attributes()) {
      if (IsResultAttribute(entry.name.str())) WriteAttribute(entry);
    }
    Close("]");
  }

  void WriteOp(const Operation& op) {
    const AttributeSet attributes = op.attributes();
    Frame& frame = frames_[{op.op_name().id(), attributes ? attributes.id() + 1 : 0}];
    Repeat(frame.head, [&] { WriteHead(op); });
    for (size_t i = 0; i < op.num_operands(); ++i) {
      const Value operand = op.operand(i);
      const int32_t number = operand ? numbers_[operand.id()] : 0;
      if (operand && number == 0) throw Error(fmt::format("operand {} is not defined yet", i));
      AppendInteger(out_ += R"({"%":)", number);
      out_ += "},";
    }
    Close(R"(],"O":[)");
    for (size_t i = 0; i < op.num_results(); ++i) WriteDefinition(op.result(i));
    Close("");
    Repeat(frame.tail, [&] { WriteTail(op); });
    if (op.num_regions() > 0) {
      out_ += R"(,"regions":[)";
      // The results stand before the regions, but a reader defines them afterwards.
      std::vector<int32_t> hidden;
      for (const Value result : op.results()) {
        hidden.push_back(std::exchange(numbers_[result.id()], 0));
      }
      for (size_t i = 0; i < op.num_regions(); ++i) WriteRegion(op.region(i).block());
      for (size_t i = 0; i < hidden.size(); ++i) numbers_[op.result(i).id()] = hidden[i];
      Close("]");
    }
    out_ += "},";
  }

  void WriteParameter(const Operation& op) {
    const std::optional<std::string_view> name = op.given_name();
    if (!name || op.num_results() != 1 || op.num_operands() + op.num_regions() != 0) {
      throw Error("a parameter needs a name, one result and nothing else");
    }
    std::string flags[2] = {"0,0,0", "0,0,0"};
    const auto set_flag = [&](size_t index, bool value) {
      flags[index / kFlagsPerList][2 * (index % kFlagsPerList)] = value ? '1' : '0';
    };
    for (size_t i = 0; i < std::size(kParameterFlags); ++i) {
      set_flag(i, kParameterFlags[i].fallback);
    }
    std::vector<NamedAttribute> others;
    for (const NamedAttribute& entry : op.attributes()) {
      const auto* flag = std::ranges::find(kParameterFlags, entry.name.str(), &ParameterFlag::name);
      if (flag != std::end(kParameterFlags)) {
        const std::span<const Attribute> values = entry.value.as_array();
        if (values.size() != 1) throw Error(fmt::format("{} must hold one bool", flag->name));
        set_flag(static_cast<size_t>(flag - kParameterFlags), values[0].as_bool());
      } else if (entry.name.str() != kParameterName) {
        others.push_back(entry);
      }
    }
    ((out_ += R"({"#":"p","A":[)") += flags[0]) += ',';
    AppendString(out_, *name);
    out_ += R"(],"DA":[)";
    for (const NamedAttribute& entry : others) WriteAttribute(entry);
    Close(R"(],"O":)");
    WriteDefinition(op.result(0));
    ((out_ += R"("OA":[)") += flags[1]) += R"(],"QA":[]},)";
  }

  const Program& program_;
  const SpecTable& specs_;
  std::string out_;
  SideTable<Piece> terms_;  // By the id of a type, an attribute or a name.
  Piece null_type_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Frame> frames_;
  absl::flat_hash_map<uint32_t, const OpSpec*> op_specs_;
  SideTable<int32_t> numbers_;  // By the id of a value; 0 until it is written.
  int32_t last_result_ = 0;
  int32_t last_argument_ = 0;
  int32_t regions_ = 0;
  const Operation* op_ = nullptr;
};

}  // namespace
}  // namespace json

std::string WriteJson(const Program& program, const SpecTable& specs) {
  return json::Writer(program, specs).Write();
}

}  // namespace pir
