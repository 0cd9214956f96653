// Uses every public declaration of pirkit 0.1. Usage: library STORED_FOLDER
#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <pirkit/analysis/compare.h>
#include <pirkit/analysis/extract.h>
#include <pirkit/analysis/input_shapes.h>
#include <pirkit/analysis/name_analysis.h>
#include <pirkit/analysis/name_table.h>
#include <pirkit/analysis/rename.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/attribute.h>
#include <pirkit/ir/block.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/enums.h>
#include <pirkit/ir/interned.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/location.h>
#include <pirkit/ir/operation.h>
#include <pirkit/ir/program.h>
#include <pirkit/ir/release.h>
#include <pirkit/ir/spec_table.h>
#include <pirkit/ir/text.h>
#include <pirkit/ir/type.h>
#include <pirkit/ir/value.h>
#include <pirkit/translate/convert.h>
#include <pirkit/translate/definitions.h>
#include <pirkit/translate/edit.h>
#include <pirkit/translate/model.h>
#include <pirkit/translate/retarget.h>
#include <pirkit/translate/translate.h>

#define CHECK(...) Check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define REFUSED(...) Check(Throws([&] { __VA_ARGS__; }), "an error from " #__VA_ARGS__, __LINE__)

namespace {

using namespace pir;
namespace fs = std::filesystem;
using Dims = std::vector<int64_t>;
using Strings = std::vector<std::string>;
using Notes = std::vector<Diagnostic>;
using std::ranges::equal;

constexpr std::string_view kText = R"({
    (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
    (%1) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<-1x2xf32>
    (%2) = "pd_op.add" (%1, %0) {} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
    (%3) = "pd_op.relu" (%2) {} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
    (%4) = "pd_op.fetch" (%3) {col:0,name:"y"} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
}
)";

int failures = 0;

void Check(bool holds, const char* text, int line) {
  if (holds) return;
  std::cerr << "library.cc:" << line << ": expected " << text << '\n';
  ++failures;
}

template <typename Call>
bool Throws(const Call& call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

template <typename T, typename... More>
bool Distinct(T first, More... more) {
  return std::set<T>{first, more...}.size() == 1 + sizeof...(more);
}

std::string Read(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

bool HasOp(const Program& program, std::string_view name) {
  bool found = false;
  program.block()->Walk([&](const Operation& op) { found = found || op.name() == name; });
  return found;
}

bool HasRule(const Notes& notes, std::string_view rule) {
  return std::ranges::any_of(notes, [&](const Diagnostic& note) { return note.rule == rule; });
}

void Enums() {
  using enum DataType;
  for (const DataType type : {kBool, kUInt8, kInt8, kUInt16, kInt16, kUInt32, kInt32, kUInt64,
                              kInt64, kFloat8E4M3FN, kFloat8E5M2, kFloat16, kBFloat16, kFloat32,
                              kFloat64, kComplex64, kComplex128, kString, kIndex}) {
    CHECK(FindDataType(Name(type)) == type && FindDataTypeByShortName(ShortName(type)) == type);
  }
  CHECK(Name(kFloat32) == "float32" && ShortName(kFloat32) == "f32" && !FindDataType("?"));
  CHECK(ByteSize(kInt64) == 8 && ByteSize(kUndefined) == 0);
  for (const Layout layout : {Layout::kUndefined, Layout::kNHWC, Layout::kNCHW, Layout::kNCDHW,
                              Layout::kNDHWC, Layout::kOneDNN, Layout::kSparseCoo,
                              Layout::kSparseCsr, Layout::kStringUnion, Layout::kStrided}) {
    CHECK(FindLayout(Name(layout)) == layout);
  }
  const std::map<int, Device> devices = {
      {0, Device::kUndefined}, {1, Device::kCPU},       {2, Device::kGPU}, {3, Device::kGPUPinned},
      {4, Device::kXPU},       {5, Device::kXPUPinned}, {7, Device::kIPU}, {9, Device::kCustom}};
  for (const auto& [number, device] : devices) {
    CHECK(static_cast<int>(device) == number && FindDevice(Name(device)) == device);
  }
  CHECK(Name(Layout::kNHWC) == "NHWC" && Name(Device::kCPU) == "cpu");
  CHECK(Name(Severity::kNote) == "note" && Name(Severity::kWarning) == "warning");
  CHECK(Name(Role::kInput) == "input" && Name(Role::kParameter) == "parameter");
  CHECK(Name(Role::kOutput) == "output" && Name(Role::kVariable) == "variable");
  CHECK(Name(Format::kLegacy) == "pdmodel" && Name(Format::kText) == "pir");
  CHECK(FormatOf("a.JSON") == Format::kJson && !FormatOf("a.b"));
  CHECK(Distinct(Naming::kNone, Naming::kParameter, Naming::kSetParameter, Naming::kShadowOutput,
                 Naming::kConstant, Naming::kData, Naming::kFeed, Naming::kFetch, Naming::kKernel));
  CHECK(kMaxNesting >= 200 && kDynamic == -1);
}

void Releases() {
  const std::array<ReleaseInfo, 6> known = {{
      {.release = Release::k2023_06, .name = "2023.06", .syntax = Syntax::kJune2023},
      {.release = Release::k2_6, .name = "2.6", .syntax = Syntax::kPaddle2, .json_version = 0},
      {Release::k3_0, "3.0", Syntax::kPaddle3, 1},
      {Release::k3_1, "3.1", Syntax::kPaddle3, 2},
      {Release::k3_2, "3.2", Syntax::kPaddle3, 3},
      {Release::k3_3, "3.3", Syntax::kPaddle3, 4},
  }};
  const std::span<const ReleaseInfo> all = AllReleases();
  CHECK(all.size() >= known.size() && std::ranges::is_sorted(all, {}, &ReleaseInfo::release));
  for (const ReleaseInfo& old : known) {
    const ReleaseInfo& now = Describe(old.release);
    CHECK(now.name == old.name && now.syntax == old.syntax && now.json_version == old.json_version);
    CHECK(FindRelease(old.name) == now.release);
  }
  CHECK(kDefaultRelease >= Release::k3_3 && Program().release() == kDefaultRelease);
}

void Errors() {
  const Location legacy = Location::Legacy(1, 2);
  const Location text = Location::Text(3, 4);
  CHECK(legacy.kind() == Location::Kind::kLegacy && legacy.block() == 1 && legacy.op() == 2);
  CHECK(text.kind() == Location::Kind::kText && text.line() == 3 && text.column() == 4);
  CHECK(Location::Byte(80).kind() == Location::Kind::kByte && Location::Byte(80).offset() == 80);
  CHECK(Location().kind() == Location::Kind::kUnknown && Location::Text(3) != text);
  CHECK(text.ToString() == "3:4");

  const Diagnostic full{.severity = Severity::kError,
                        .message = "bad",
                        .location = text,
                        .file = "f",
                        .rule = "R",
                        .notes = {"more"}};
  CHECK(full.ToString().starts_with("f:3:4: error: bad [R]\n") && full.notes == Strings{"more"});
  const Error several(Notes{full, {.message = "worse"}});
  const Notes placed = several.InFile("g").diagnostics();
  CHECK(placed.size() == 2 && placed[0].file == "f" && placed[1].file == "g");
  CHECK(HasErrors(placed) && !HasErrors(Notes{{.severity = Severity::kWarning}}));
  const Error one("bad", text, "f");
  const std::exception& base = one;
  CHECK(base.what() == one.diagnostics()[0].ToString() && one.diagnostics()[0].location == text);
  CHECK(Error("bad").diagnostics()[0].message == "bad");
}

void Types() {
  Program program;
  const Program other;
  Context& context = program.context();
  const Dims dims = {kDynamic, 2};
  const Type tensor = Type::Tensor(context, DataType::kFloat32, dims);
  CHECK(tensor.kind() == TypeKind::kTensor && tensor.dtype() == DataType::kFloat32);
  CHECK(equal(tensor.dims(), dims) && tensor == Type::Shaped(context, {.dims = dims}));
  CHECK(ToString(tensor) == "tensor<-1x2xf32>" && ToExactString(tensor) == ToString(tensor));
  CHECK(ToString(tensor, Syntax::kPaddle2) == "pd_op.tensor<-1x2xf32>");
  CHECK(!Type() && tensor.id() < context.interned_count());
  CHECK(equal(tensor.CopyTo(other.context()).dims(), dims));
  for (const TypeKind kind : {TypeKind::kSelectedRows, TypeKind::kTensorArray, TypeKind::kSparseCoo,
                              TypeKind::kSparseCsr}) {
    const Type type = Type::Shaped(context, {.kind = kind});
    CHECK(type.is(kind) && type.is_shaped());
  }
  for (const TypeKind kind : {TypeKind::kStack, TypeKind::kInlet, TypeKind::kOutlet}) {
    CHECK(Type::Unit(context, kind).is(kind));
  }
  const Type full = Type::Shaped(context, {.kind = TypeKind::kTensor,
                                           .dtype = DataType::kInt8,
                                           .dims = dims,
                                           .layout = Layout::kNHWC,
                                           .lod = Lod{{0, 2}},
                                           .offset = 8,
                                           .device = Device::kGPU});
  const TensorDesc desc = full.desc();
  CHECK(desc.kind == TypeKind::kTensor && desc.dtype == DataType::kInt8 && equal(desc.dims, dims));
  CHECK(desc.layout == Layout::kNHWC && desc.lod == Lod{{0, 2}} && desc.offset == 8);
  CHECK(desc.device == Device::kGPU);
  const std::array<Type, 2> parts = {tensor, Type()};
  const Type vector = Type::Vector(context, parts);
  CHECK(vector.is(TypeKind::kVector) && equal(vector.elements(), parts));
  CHECK(Type::Element(context, DataType::kBool).is(TypeKind::kElement));
  const Type opaque = Type::Opaque(context, "my.box");
  CHECK(opaque.is(TypeKind::kOpaque) && opaque.text() == "my.box");
  REFUSED(vector.desc());
}

void Attributes() {
  using enum AttrKind;
  Program program;
  const Program other;
  Context& c = program.context();
  const auto as = [](AttrKind kind, Attribute attribute) {
    CHECK(attribute.is(kind) && attribute.kind() == kind);
    return attribute;
  };
  const Attribute one = Attribute::Int32(c, 1);
  const std::array<Attribute, 2> pair = {one, Attribute::Bool(c, true)};
  const Type type = Type::Element(c, DataType::kInt8);
  CHECK(as(kInt32, one).as_int() == 1 && as(kBool, pair[1]).as_bool());
  CHECK(as(kInt64, Attribute::Int64(c, INT64_MIN)).as_int() == INT64_MIN);
  CHECK(as(kIndex, Attribute::Index(c, 2)).as_int() == 2);
  CHECK(as(kFloat32, Attribute::Float32(c, 0.1F)).as_float() == 0.1F);
  CHECK(as(kFloat64, Attribute::Float64(c, 0.1)).as_double() == 0.1);
  CHECK(as(kComplex64, Attribute::Complex64(c, {1, 2})).as_complex64() == std::complex(1.F, 2.F));
  CHECK(as(kComplex128, Attribute::Complex128(c, {1, 2})).as_complex() == std::complex(1., 2.));
  CHECK(as(kString, Attribute::String(c, "s")).as_string() == "s");
  CHECK(as(kTensorName, Attribute::TensorName(c, "t")).as_string() == "t");
  CHECK(as(kOpaque, Attribute::Opaque(c, "o")).as_string() == "o");
  CHECK(as(kPointer, Attribute::Pointer(c, 16)).as_int() == 16);
  CHECK(equal(as(kArray, Attribute::Array(c, pair)).as_array(), pair));
  CHECK(equal(as(kIntArray, Attribute::IntArray(c, Dims{3, 4})).as_int_array(), Dims{3, 4}));
  CHECK(as(kType, Attribute::Of(c, type)).as_type() == type);
  CHECK(as(kDataType, Attribute::Of(c, DataType::kInt8)).as_dtype() == DataType::kInt8);
  CHECK(as(kLayout, Attribute::Of(c, Layout::kNHWC)).as_layout() == Layout::kNHWC);
  const Place npu{.device = Device::kCustom, .id = 1, .custom = "npu"};
  const Place place = as(kPlace, Attribute::Of(c, npu)).as_place();
  CHECK(place.device == Device::kCustom && place.id == 1 && place.custom == "npu");
  CHECK(one.is_integer() && one.is_real() && !Attribute() && !Attribute().is_real());
  CHECK(one.CopyTo(other.context()).as_int() == 1 && one.id() != pair[1].id());
  CHECK(ToString(one) == "1" && ToString(one, Syntax::kPaddle2) == "(Int32)1");
  CHECK(ToExactString(one) == "(Int32)1");
  REFUSED(one.as_string());

  const std::array<NamedAttribute, 1> entries = {{{.name = Symbol::Get(c, "a"), .value = one}}};
  const AttributeSet set = AttributeSet::Get(c, entries);
  CHECK(set == AttributeSet::Get(c, {{"a", one}}) && equal(set.entries(), entries));
  CHECK(set.begin()->name.str() == "a" && set.begin()->value == one && !Symbol());
  CHECK(set.end() - set.begin() == 1 && set.Find("a") == one && !set.Find("b"));
  CHECK(set.With(c, "b", one).Find("b") == one && set.With(c, "a", {}) == AttributeSet());
  CHECK(set.CopyTo(other.context()).Find("a").as_int() == 1);
}

void Graph() {
  Program program(Release::k3_0);
  Context& context = program.context();
  Block& top = *program.block();
  const Type type = Type::Tensor(context, DataType::kFloat32, Dims{2});
  const Attribute one = Attribute::Int32(context, 1);
  const AttributeSet set = AttributeSet::Get(context, {{"n", one}});
  CHECK(top.empty() && &top.context() == &context && top.parent_op() == nullptr);

  const Value arg = top.AddArg(type);
  const Value kwarg = top.AddKwarg("k", type);
  arg.set_attributes(set);
  CHECK(top.args()[0] == arg && top.kwargs()[0] == kwarg && top.kwarg("k") == kwarg);
  CHECK(arg.is_argument() && arg.block() == &top && arg.attributes() == set);
  CHECK(kwarg.keyword() == "k" && arg.id() < context.value_count() && !Value() && !Value(nullptr));
  REFUSED(top.AddKwarg("k", type));

  Builder builder(top);
  builder.set_location(Location::Text(7));
  CHECK(&builder.context() == &context && &builder.block() == &top);
  Operation* a = builder.Create("my.a", {arg, nullptr}, {type}, set, 1);
  const std::vector<Value> values = {a->result(0), kwarg};
  const std::vector<Type> types = {type};
  const OpName name = OpName::Get(context, "my.b");
  Operation* b = builder.Create(name, values, types, set, 0);
  Operation* c = Builder(top, b).Create("my.c", std::span(values).first(1), types);
  CHECK(name && !OpName() && name.str() == "my.b" && name.id() < context.interned_count());
  CHECK(b->op_name() == name && a->name() == "my.a" && &a->context() == &context);
  CHECK(top.size() == 3 && top.first() == a && top.last() == b && a->parent() == &top);
  CHECK(a->next() == c && b->prev() == c && &*top.begin() == a);
  CHECK(std::distance(top.begin(), top.end()) == 3);
  CHECK(std::distance(std::as_const(top).begin(), std::as_const(top).end()) == 3);
  CHECK(a->num_operands() == 2 && a->operand(0) == arg && b->operands() == values);
  CHECK(a->num_results() == 1 && a->results()[0] == values[0] && a->result_types() == types);
  CHECK(values[0].defining_op() == a && values[0].index() == 0 && values[0].type() == type);
  CHECK(a->location() == Location::Text(7) && a->attributes() == set && a->attribute("n") == one);
  REFUSED(a->result(1));
  REFUSED(a->Erase());

  Use* use = values[0].first_use();
  CHECK(use->owner() == c && use->index() == 0 && use->value() == values[0]);
  CHECK(use->next()->owner() == b && !a->use_empty());
  for (const Use& each : kwarg.uses()) CHECK(each.owner() == b && each.index() == 1);
  use->Set(arg);
  b->set_operand(1, arg);
  values[0].ReplaceAllUsesWith(arg);
  CHECK(values[0].use_empty() && c->operand(0) == arg && b->operands() == std::vector{arg, arg});
  top.EraseArg(kwarg);
  c->result(0).set_type(Type());
  c->set_location(Location::Byte(1));
  c->set_attributes(set);
  c->set_attribute("n", {});
  CHECK(kwarg.erased() && !c->result(0).type() && c->location().offset() == 1 && !c->attributes());

  Region& region = a->region(0);
  Block& inner = region.block();
  const Region apart(context, nullptr);
  c->Detach();
  CHECK(c->parent() == nullptr && apart.block().empty());
  c->MoveTo(inner);
  b->MoveTo(inner, c);
  CHECK(a->num_regions() == 1 && a->Holds(inner) && inner.parent_op() == a && inner.first() == b);
  top.Walk([&](Operation& op) {
    if (&op == c) op.Erase();
  });
  CHECK(c->erased() && inner.size() == 1);

  const Value list = Builder::Before(*a).Combine(std::vector{arg, arg});
  const Value element = Builder::After(*a).Slice(list, 1);
  CHECK(top.first() == list.defining_op() && a->next() == element.defining_op());
  CHECK(element.type() == type && builder.Split(list)->num_results() == 2);

  Program copy;
  ValueMap map;
  Builder(*copy.block()).CloneContents(top, map);
  CHECK(!Compare(program, copy) && map.at(arg) == copy.block()->args()[0]);
  CHECK(Builder(*copy.block()).Clone(*a, map)->operand(0) == map.at(arg));
  copy = program.Clone();
  Program moved(std::move(copy));
  CHECK(!Compare(program, moved) && moved.release() == Release::k3_0);
  moved.set_release(Release::k3_1);
  CHECK(moved.release() == Release::k3_1 && context.memory_bytes() > 0);
}

void Text(const fs::path& stored) {
  const Program program = Parse(
      kText, ParseOptions{.file = "a", .specs = &SpecTable::Builtin(), .release = Release::k3_1});
  CHECK(program.release() == Release::k3_1 && Print(program) == kText);
  const std::string old = Print(program, PrintOptions{.release = Release::k2_6, .exact = false});
  CHECK(Parse(old).release() == Release::k2_6 && RecognizeText(old) == TextForm::kPlain);
  CHECK(RecognizeText("\x01") == TextForm::kNotText);
  REFUSED(Parse("{ ?"));
  CHECK(Listing(program).Line(*program.block()->last()).starts_with("(%4) = \"pd_op.fetch\""));
  CHECK(Listing(program, {.exact = true}).Line(*program.block()->last()).find("(Int32)0") !=
        std::string_view::npos);

  const std::string exact = Read(stored / "models/linear-3.0.pir");
  const Program json = ReadJson(Read(stored / "models/linear-3.0.json"));
  CHECK(RecognizeText(exact) == TextForm::kExact && Print(json, {.exact = true}) == exact);
  CHECK(ReadJson(WriteJson(json)).release() == Release::k3_0);
  CHECK(HasOp(ReadJson(WriteJson(json, SpecTable::Builtin())), "pd_op.relu"));
}

void Analysis() {
  Program program = Parse(kText);
  const Program original = program.Clone();
  CHECK(!HasErrors(Verify(program)));
  const std::vector<InputShape> shapes = {{.name = "x", .dims = {5, kDynamic}}};
  SetInputShapes(program, shapes);
  SetInputShapes(program, shapes, SpecTable::Builtin());
  CHECK(equal(program.block()->last()->operand(0).type().dims(), Dims{5, 2}));
  REFUSED(SetInputShapes(program, std::vector<InputShape>{{"z", {1}}}));

  const Difference difference = Compare(original, program).value();
  CHECK(!difference.message.empty() && difference.left == original.block()->first()->next());
  CHECK(difference.right == program.block()->first()->next());
  const Difference made{.message = "apart", .left = difference.left, .right = nullptr};
  CHECK(Explain(made, original, program, "a", "b").starts_with("apart"));

  NameTable table(program);
  const Value sum = table.Find("%2")[0].value;
  table.AddVariable("sum", std::vector{sum});
  const std::vector<NamedValue>& entries = table.entries();
  const NamedValue last{.name = "sum", .role = Role::kVariable, .value = sum, .op = nullptr};
  CHECK(entries.size() == 4 && entries[3].name == last.name && entries[3].role == last.role);
  CHECK(&table.program() == &program && table.NumberOf(entries[3].value) == 2U);
  CHECK(table.Find("output:y")[0].op == program.block()->last());
  REFUSED(table.Find("z"));

  const Extraction cut = Extract(table, Strings{"sum", "x"}, Strings{"y"});
  CHECK(HasOp(cut.program, "pd_op.relu") && !HasOp(cut.program, "pd_op.add"));
  CHECK(!cut.warnings.empty() && Extraction{.program = Program(), .warnings = {}}.warnings.empty());
  const RenameResult renamed =
      Rename(program, table, std::vector<Renaming>{{.from = "w", .to = "v"}, {"x", "in"}});
  CHECK(renamed.parameters.size() == 1 && renamed.parameters[0].from == "w");
  CHECK(renamed.parameters[0].to == "v" && !HasErrors(renamed.notes));
  CHECK(RenameResult{.parameters = {}, .notes = {}}.notes.empty());
  CHECK(NameTable(program).entries()[0].name == "in");

  sum.defining_op()->next()->result(0).set_type(program.block()->first()->result(0).type());
  CHECK(HasRule(Verify(program), "V302") && !HasErrors(Verify(program)));
  CHECK(HasErrors(Verify(program, VerifyOptions{.specs = nullptr, .strict = true})));
}

void NameAnalysis() {
  namespace names = pir::utils::name_analysis;
  using ByName = std::unordered_map<std::string, Value>;
  Program program = Parse(kText);
  Context& context = program.context();
  Block& top = *program.block();
  const Value w = names::GetParameterValueByName(program, "w");
  Operation* out = Builder(top).Create(
      "builtin.shadow_output", {w}, {},
      AttributeSet::Get(context, {{"output_name", Attribute::String(context, "old")}}));
  out->set_given_name("o");
  CHECK(out->naming() == Naming::kShadowOutput && out->given_name() == "o");
  CHECK(top.OpsNamed("o").size() == 1 && top.OpsNamed("o")[0] == out);
  CHECK(names::GetValueInputName(w) == "w" && names::GetValueOutputNames(w) == Strings{"o"});
  CHECK(names::GetValueAllNames(w) == Strings{"w", "o"} && !names::HasOnlyOneValueName(w));
  CHECK(names::TryGetValueFirstName(w) == "w" && names::GetValueFirstName(w) == "w");
  CHECK(names::GetOutputValueByName(program, "o") == w);
  CHECK(names::GetValueByNameInPhiKernelProgram(program, "o") == w);
  CHECK(names::GetAllParameterValues(program) == ByName{{"w", w}});
  CHECK(names::GetAllNamedValues(program) == ByName{{"w", w}});
  names::SetValueName(w, "v");
  CHECK(names::RenameValue(w, "u", &top) ==
        std::map<std::string, std::string>{{"o", "u"}, {"v", "u"}});
  REFUSED(names::GetValueFirstName(Value()));
}

void Translating(const fs::path& stored) {
  Definitions definitions;
  definitions.Load(stored / "ops.yaml");
  definitions.LoadText("ops:\n  my.extra:\n    operands: x\n", "extra.yaml");
  REFUSED(definitions.LoadText("ops: [", "bad.yaml"));
  const SpecTable& specs = definitions.specs();
  const RuleTable& rules = definitions.rules();
  const OpSpec* relu = SpecTable::Builtin().Find("pd_op.relu", Release::k3_3);
  CHECK(&rules != &Definitions().rules() && specs.Find("my.extra", Release::k3_3) != nullptr);
  CHECK(relu != nullptr && SpecTable(nullptr, 0, &specs).Find("pd_op.relu", Release::k3_3) == relu);
  CHECK(std::ranges::binary_search(specs.Names(), "custom_op.gap"));

  const std::string custom = Read(stored / "models/custom.pdmodel");
  REFUSED(Translate(custom));
  CHECK(HasOp(Translate(custom, {.keep_unknown = true}).program, "legacy.gap"));
  Program gap = Translate(custom, {.definitions = definitions}).program;
  CHECK(HasOp(gap, "custom_op.gap") && !HasErrors(Verify(gap, {.specs = &specs})));
  Program unknown = gap.Clone();
  REFUSED(Retarget(unknown, Release::k3_0));
  Retarget(gap, Release::k3_1, {.keep_unknown = true});
  const Notes moves =
      Retarget(gap, Release::k3_0, RetargetOptions{.keep_unknown = false, .specs = &specs});
  CHECK(gap.release() == Release::k3_0 && !HasErrors(moves));

  const std::string wrong = Read(stored / "models/corrected.pdmodel");
  CHECK(HasRule(Translate(wrong).notes, "reduce-all"));
  CHECK(!HasRule(Translate(wrong, TranslateOptions{.like_paddle = true}).notes, "reduce-all"));
  CHECK(HasRule(LoadModelFromBytes(wrong).notes, "reduce-all"));
  CHECK(!HasRule(LoadModelFromBytes(wrong, {.like_paddle = true}).notes, "reduce-all"));

  const Translation linear = Translate(
      Read(stored / "models/linear.pdmodel"),
      {.target = Release::k2_6, .keep_unknown = false, .like_paddle = true, .definitions = {}});
  const std::span<const Value> x = linear.param_map.Find("x");
  CHECK(linear.program.release() == Release::k2_6 && x[0].defining_op()->name() == "pd_op.feed");
  Translation own{.program = Program(), .param_map = {}, .notes = {}};
  own.param_map.Reserve(1);
  own.param_map.Add(linear.program.context(), "x", x);
  const ParamMap::Entry entry = own.param_map.entries().at(0);
  CHECK(entry.name == "x" && equal(entry.values, ParamMap::Entry{.name = "x", .values = x}.values));
  CHECK(own.param_map.ToString(Release::k3_3) ==
        "{'x': [" + ParamMap::Show(x[0], Release::k3_3) + "]}");
}

void Models(const fs::path& stored, const fs::path& out) {
  const fs::path file = stored / "models/linear.pdmodel";
  const fs::path params = stored / "models/linear.pdiparams";
  Model model = LoadModel(file);
  const Weight bias = model.weights.tensors.at(0);
  CHECK(model.format == Format::kLegacy && model.file == file && model.folder.empty());
  CHECK(model.weights.source == params && CheckWeights(model) > 0 && !HasErrors(model.notes));
  CHECK(bias.name == "linear_0.b_0" && bias.stored_name == bias.name && bias.dims == Dims{2});
  CHECK(bias.dtype == DataType::kFloat32 && !model.param_map.Find("x").empty());
  CHECK(LoadModel(file, {.find_weights = false}).weights.tensors.empty());
  REFUSED(LoadModel(out / "absent.json"));

  const LoadOptions load{.target = Release::k3_1,
                         .keep_unknown = false,
                         .like_paddle = false,
                         .definitions = {},
                         .params = params,
                         .find_weights = true};
  const Model from_bytes = LoadModelFromBytes(Read(file), load, "memory");
  CHECK(from_bytes.program.release() == Release::k3_1 && from_bytes.weights.source == params);

  int reports = 0;
  const auto progress = [&](uint64_t done, uint64_t total) { reports += done <= total ? 1 : 0; };
  const Notes notes = SaveModel(model, out / "a/m.json",
                                SaveOptions{.target = Release::k3_0,
                                            .keep_unknown = false,
                                            .force = false,
                                            .definitions = {},
                                            .progress = progress});
  const Model saved = LoadModel(out / "a");
  CHECK(!HasErrors(notes) && reports > 0 && Read(out / "a/m.pdiparams") == Read(params));
  CHECK(saved.program.release() == Release::k3_0 && !saved.folder.empty());
  REFUSED(SaveModel(saved, out / "a/m.json"));
  SaveModel(saved, out / "a/m.json", {.force = true});

  const Weight weight{
      .name = "linear_0.w_0", .stored_name = "linear_0.w_0", .dtype = bias.dtype, .dims = {4, 2}};
  const Model assembled{.program = saved.program.Clone(),
                        .format = Format::kJson,
                        .param_map = {},
                        .weights = Weights{.source = params, .tensors = {bias, weight}},
                        .notes = {},
                        .file = {},
                        .folder = {}};
  SaveModel(assembled, out / "b.pdmodel");
  CHECK(LoadModel(out / "b.pdmodel").format == Format::kLegacy);
  CHECK(Read(out / "b.pdiparams") == Read(params));

  const InputShape shape = ParseInputShape("x=3,-1");
  CHECK(shape.name == "x" && shape.dims == Dims{3, kDynamic});
  reports = 0;
  const ConvertOptions options{
      .load = load, .input_shapes = {shape}, .force = false, .progress = progress};
  CHECK(!HasErrors(Convert(file, out / "c.json", options)) && reports > 0);
  Convert(out / "c.json", out / "d.pir");
  const Model converted = LoadModel(out / "d.pir");
  CHECK(converted.format == Format::kText && converted.program.release() == Release::k3_1);
  CHECK(equal(NamesOf(converted).Find("x")[0].value.type().dims(), Dims{3, 4}));
  CHECK(Read(out / "d.pdiparams") == Read(params));

  CHECK(!HasErrors(Rename(model, std::vector<Renaming>{{"linear_0.w_0", "a"}})));
  SaveModel(Extract(model, Strings{"x"}, Strings{"linear_1.tmp_0"}), out / "e.json");
  const Model head = LoadModel(out / "e.json");
  CHECK(head.weights.tensors.size() == 1 && head.weights.tensors[0].name == "a");
  CHECK(CheckWeights(head) > 0 && Read(params).ends_with(Read(out / "e.pdiparams")));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const fs::path out =
      fs::temp_directory_path() / ("pirkit-library-" + std::to_string(std::random_device()()));
  if (!fs::create_directory(out)) return 2;
  try {
    Enums();
    Releases();
    Errors();
    Types();
    Attributes();
    Graph();
    Text(argv[1]);
    Analysis();
    NameAnalysis();
    Translating(argv[1]);
    Models(argv[1], out);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    ++failures;
  }
  fs::remove_all(out);
  return failures == 0 ? 0 : 1;
}
