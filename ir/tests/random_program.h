// Seeded programs that use every kind of type, attribute and region, and obey no op spec.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <pirkit/ir/builder.h>

namespace pir {

class RandomProgram {
 public:
  /// A tame program holds only what plain text can carry.
  RandomProgram(uint64_t seed, bool tame) : random_(seed), tame_(tame) {}

  Program Make() {
    Program program(AllReleases()[Below(AllReleases().size())].release);
    context_ = &program.context();
    if (!tame_) AddArguments(*program.block());
    Fill(*program.block(), 0);
    return program;
  }

 private:
  size_t Below(size_t bound) { return random_() % bound; }
  template <typename Enum>
  Enum UpTo(Enum last) {
    return static_cast<Enum>(Below(static_cast<size_t>(last) + 1));
  }

  std::string Text() {
    static constexpr std::string_view kPieces[] = {"a",  "x_0",  "1",    " ",       ",",
                                                   "}",  "名字", "//",   "\"",      "\n",
                                                   "\\", "\r",   "\xff", {"\0", 1}, ">"};
    std::string text;
    for (size_t n = Below(5); n > 0; --n) text += kPieces[Below(tame_ ? 10 : std::size(kPieces))];
    return text;
  }

  template <typename T, typename Bits>
  T Real() {
    using Limits = std::numeric_limits<T>;
    const T special[] = {0, -T{0}, 1, 1e6, Limits::infinity(), Limits::max(), Limits::denorm_min()};
    const auto bits = static_cast<Bits>(random_());
    switch (Below(3)) {
      case 0: return special[Below(std::size(special))];
      case 1: return std::bit_cast<T>(bits);
      default: return std::bit_cast<T>(bits | std::bit_cast<Bits>(Limits::infinity()));  // A NaN.
    }
  }
  float Float() { return Real<float, uint32_t>(); }
  double Double() { return Real<double, uint64_t>(); }
  int64_t Integer() { return static_cast<int64_t>(random_()) >> Below(64); }
  std::vector<int64_t> Integers() {
    std::vector<int64_t> numbers(Below(4));
    for (int64_t& number : numbers) number = Integer();
    return numbers;
  }

  Type AnyType(int depth = 0) {
    const TypeKind kind = UpTo(TypeKind::kOpaque);
    if (Below(10) == 0) return {};
    if (kind == TypeKind::kElement) return Type::Element(*context_, UpTo(DataType::kIndex));
    if (kind == TypeKind::kOpaque) return Type::Opaque(*context_, tame_ ? "my.box<a<1>>" : Text());
    if (kind == TypeKind::kVector) {
      std::vector<Type> elements(depth < 2 ? Below(3) : 0);
      for (Type& element : elements) element = AnyType(depth + 1);
      return Type::Vector(*context_, elements);
    }
    if (kind > TypeKind::kVector) return Type::Unit(*context_, kind);
    const std::vector<int64_t> dims = Integers();
    TensorDesc desc{kind, UpTo(DataType::kIndex), dims, UpTo(Layout::kStrided)};
    desc.lod.resize(Below(3), std::vector<uint64_t>(Below(3), random_()));
    desc.offset = Below(2) * random_();
    if (Below(4) == 0) desc.device = UpTo(Device::kXPUPinned);
    return Type::Shaped(*context_, desc);
  }

  Attribute AnyAttribute(int depth = 0) {
    Context& context = *context_;
    switch (UpTo(AttrKind::kOpaque)) {
      case AttrKind::kBool: return Attribute::Bool(context, Below(2) == 0);
      case AttrKind::kInt32: return Attribute::Int32(context, static_cast<int32_t>(Integer()));
      case AttrKind::kInt64: return Attribute::Int64(context, Integer());
      case AttrKind::kIndex: return Attribute::Index(context, Integer());
      case AttrKind::kFloat32: return Attribute::Float32(context, Float());
      case AttrKind::kFloat64: return Attribute::Float64(context, Double());
      case AttrKind::kComplex64: return Attribute::Complex64(context, {Float(), Float()});
      case AttrKind::kComplex128: return Attribute::Complex128(context, {Double(), Double()});
      case AttrKind::kString: return Attribute::String(context, Text());
      case AttrKind::kTensorName: return Attribute::TensorName(context, "w" + Text());
      case AttrKind::kType: return Attribute::Of(context, AnyType());
      case AttrKind::kArray: {
        std::vector<Attribute> elements(depth < 2 ? Below(4) : 0);
        for (Attribute& element : elements) element = AnyAttribute(depth + 1);
        return Attribute::Array(context, elements);
      }
      case AttrKind::kIntArray: return Attribute::IntArray(context, Integers());
      case AttrKind::kDataType: return Attribute::Of(context, UpTo(DataType::kIndex));
      case AttrKind::kPlace: {
        const std::string custom = tame_ ? "npu" : Text();
        return Attribute::Of(context,
                             Place{Below(4) == 0 ? Device::kCustom : UpTo(Device::kXPUPinned),
                                   static_cast<int32_t>(Below(3)), custom});
      }
      case AttrKind::kLayout: return Attribute::Of(context, UpTo(Layout::kStrided));
      case AttrKind::kPointer: return Attribute::Pointer(context, Below(2) * random_());
      case AttrKind::kOpaque: break;
    }
    return Attribute::Opaque(context, tame_ ? "<backend:CPU|dtype:float32>" : Text());
  }

  // The names are those of real ops' attributes, so that values meet specs which they do not fit.
  AttributeSet AnyAttributes() {
    static constexpr std::string_view kNames[] = {"axis",        "bias",       "dtype", "groups",
                                                  "persistable", "place",      "shape", "strides",
                                                  "value",       "data_format"};
    std::vector<NamedAttribute> entries(Below(5));
    for (NamedAttribute& entry : entries) {
      const std::string name =
          tame_ || Below(2) == 0 ? std::string(kNames[Below(std::size(kNames))]) : Text();
      entry = {Symbol::Get(*context_, name), AnyAttribute()};
    }
    return AttributeSet::Get(*context_, entries);
  }

  void AddArguments(Block& block) {
    for (size_t n = Below(4); n > 0; --n) {
      const std::string keyword = Text();
      const bool positional = tame_ || Below(2) == 0 || block.kwarg(keyword);
      values_.push_back(positional ? block.AddArg(AnyType()) : block.AddKwarg(keyword, AnyType()));
      values_.back().set_attributes(AnyAttributes());
    }
  }

  void Fill(Block& block, int depth) {
    static constexpr std::string_view kOps[] = {
        "pd_op.full", "pd_op.conv2d", "pd_op.scale", "builtin.constant", "cf.stack_create",
        "my.op",      "pd_op.if",     "pd_op.while", "pd_op.pylayer"};
    if (tame_ && depth == 0) {  // The first op shows which syntax this is.
      Builder(block).Create("pd_op.feed", {}, {Type::Tensor(*context_, DataType::kBool, {})});
    }
    for (size_t n = Below(6); n > 0; --n) {
      const std::string name =
          tame_ || Below(4) != 0 ? std::string(kOps[Below(std::size(kOps))]) : Text();
      std::vector<Value> operands(values_.empty() ? 0 : Below(4));
      for (Value& operand : operands)
        operand = Below(8) == 0 ? Value() : values_[Below(values_.size())];
      std::vector<Type> types(Below(4));
      for (Type& type : types) type = AnyType();
      const size_t regions = depth < 3 && Below(2) == 0 ? Below(4) : 0;
      Operation& op = *Builder(block).Create(name, operands, types, AnyAttributes(), regions);
      const size_t outer = values_.size();
      for (size_t i = 0; i < regions; ++i) {
        if (!tame_ || (name == "pd_op.while" && regions == 1 && !operands.empty())) {
          AddArguments(op.region(i).block());
        }
        Fill(op.region(i).block(), depth + 1);
        values_.resize(outer);
      }
      for (const Value result : op.results()) values_.push_back(result);
    }
  }

  std::mt19937_64 random_;
  bool tame_;
  Context* context_ = nullptr;
  std::vector<Value> values_;
};

}  // namespace pir
