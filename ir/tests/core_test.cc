#include <algorithm>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/builder.h>

namespace pir {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;
using Dims = std::vector<int64_t>;

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Error>(testing::HasSubstr(text)))

std::string OpNames(const Block& block) {
  std::string names;
  block.Walk([&](const Operation& op) { names += op.name(); });
  return names;
}

using UseList = std::vector<std::pair<Operation*, uint32_t>>;

UseList UsesOf(Value value) {
  UseList uses;
  for (const Use& use : value.uses()) uses.emplace_back(use.owner(), use.index());
  return uses;
}

class Ir : public testing::Test {
 protected:
  Operation* Op(std::string_view name, std::initializer_list<Value> operands = {},
                size_t regions = 0) {
    return builder.Create(name, operands, {f32}, {}, regions);
  }

  Program program;
  Context& context = program.context();
  Block& top = *program.block();
  Builder builder{top};
  Type f32 = Type::Tensor(context, DataType::kFloat32, Dims{2, kDynamic});
};

TEST_F(Ir, TypesAreEqualExactlyWhenTheirPartsAre) {
  const Dims dims = {2, kDynamic};
  const auto all = [&](Context& home) {
    const Type tensor = Type::Shaped(home, {.dims = dims});
    return std::vector{tensor,
                       Type::Shaped(home, {}),
                       Type::Shaped(home, {.kind = TypeKind::kSelectedRows, .dims = dims}),
                       Type::Shaped(home, {.dtype = DataType::kInt64, .dims = dims}),
                       Type::Shaped(home, {.dims = dims, .layout = Layout::kNHWC}),
                       Type::Shaped(home, {.dims = dims, .lod = {{}}}),
                       Type::Shaped(home, {.dims = dims, .offset = 8}),
                       Type::Shaped(home, {.dims = dims, .device = Device::kUndefined}),
                       Type::Element(home, DataType::kFloat32),
                       Type::Vector(home, {}),
                       Type::Vector(home, std::vector{tensor, Type()}),
                       Type::Unit(home, TypeKind::kInlet),
                       Type::Unit(home, TypeKind::kOutlet),
                       Type::Opaque(home, ""),
                       Type()};
  };
  const Program other;
  const std::vector<Type> types = all(context);
  const std::vector<Type> foreign = all(other.context());
  EXPECT_EQ(types[0], f32);
  for (size_t i = 0; i < types.size(); ++i) {
    for (size_t j = 0; j < types.size(); ++j) {
      EXPECT_EQ(types[i] == foreign[j].CopyTo(context), i == j) << i << ", " << j;
    }
  }
}

TEST_F(Ir, ATypeGivesBackItsParts) {
  const Dims dims = {std::numeric_limits<int64_t>::max(), 0};
  const Lod lod = {{0, 2}, {}, {0, 1, 5}};
  const TensorDesc desc = Type::Shaped(context, {TypeKind::kSparseCoo, DataType::kBool, dims,
                                                 Layout::kStrided, lod, 7, Device::kCustom})
                              .desc();
  EXPECT_EQ(desc.kind, TypeKind::kSparseCoo);
  EXPECT_EQ(desc.dtype, DataType::kBool);
  EXPECT_THAT(desc.dims, ElementsAreArray(dims));
  EXPECT_EQ(desc.layout, Layout::kStrided);
  EXPECT_EQ(desc.lod, lod);
  EXPECT_EQ(desc.offset, 7);
  EXPECT_EQ(desc.device, Device::kCustom);

  EXPECT_EQ(Type::Opaque(context, "a.b<1>").text(), "a.b<1>");
  EXPECT_EQ(Type().dtype(), DataType::kUndefined);
  EXPECT_TRUE(Type().dims().empty() && f32.elements().empty() && f32.text().empty());
  EXPECT_ERROR(Type().desc(), "no shape");
  EXPECT_ERROR(Type::Shaped(context, {.kind = TypeKind::kVector}), "no shape");
  EXPECT_ERROR(Type::Unit(context, TypeKind::kTensor), "has parts");
}

TEST_F(Ir, AttributesDifferByKindAndByBits) {
  const auto all = [](Context& home) {
    return std::vector{Attribute::Bool(home, false),
                       Attribute::Int32(home, 0),
                       Attribute::Int64(home, 0),
                       Attribute::Index(home, 0),
                       Attribute::Pointer(home, 0),
                       Attribute::Float32(home, 0),
                       Attribute::Float64(home, 0.0),
                       Attribute::Float64(home, -0.0),
                       Attribute::Float64(home, std::numeric_limits<double>::quiet_NaN()),
                       Attribute::Complex64(home, 0),
                       Attribute::Complex128(home, 0),
                       Attribute::String(home, ""),
                       Attribute::TensorName(home, ""),
                       Attribute::Opaque(home, ""),
                       Attribute::IntArray(home, {}),
                       Attribute::Array(home, {}),
                       Attribute::Array(home, std::vector{Attribute::Array(home, {})}),
                       Attribute::Of(home, Type::Element(home, DataType::kBool)),
                       Attribute::Of(home, DataType::kUndefined),
                       Attribute::Of(home, Layout::kUndefined),
                       Attribute::Of(home, Place()),
                       Attribute()};
  };
  const Program other;
  const std::vector<Attribute> own = all(context);
  const std::vector<Attribute> foreign = all(other.context());
  for (size_t i = 0; i < own.size(); ++i) {
    for (size_t j = 0; j < own.size(); ++j) {
      EXPECT_EQ(own[i] == foreign[j].CopyTo(context), i == j) << i << ", " << j;
    }
  }
}

TEST_F(Ir, AttributeAccessorsWidenOrRefuse) {
  EXPECT_EQ(Attribute::Int32(context, -3).as_double(), -3);
  EXPECT_EQ(Attribute::Bool(context, true).as_int(), 1);
  EXPECT_EQ(Attribute::Float32(context, 0.1F).as_double(), 0.1F);
  EXPECT_EQ(Attribute::Complex64(context, {1, 2}).as_complex(), std::complex<double>(1, 2));
  const Place place = Attribute::Of(context, Place{Device::kCustom, 3, "npu"}).as_place();
  EXPECT_TRUE(place.device == Device::kCustom && place.id == 3 && place.custom == "npu");
  EXPECT_ERROR(Attribute::Float64(context, 1).as_int(), "the attribute is a float64");
  EXPECT_ERROR(Attribute().as_string(), "expected a string, but the attribute is missing");
  EXPECT_ERROR(Attribute::Array(context, std::vector{Attribute()}), "null attribute");
}

TEST_F(Ir, AttributeSetsAreSortedAndShared) {
  const Attribute one = Attribute::Int32(context, 1);
  const Attribute two = Attribute::Int32(context, 2);
  const AttributeSet set =
      AttributeSet::Get(context, {{"b", one}, {"c", {}}, {"a", one}, {"b", two}});
  ASSERT_EQ(set.entries().size(), 2);
  EXPECT_EQ(set.begin()->name.str(), "a");
  EXPECT_EQ(set.Find("b"), two);
  EXPECT_EQ(set, AttributeSet().With(context, "b", two).With(context, "a", one));
  EXPECT_FALSE(set.With(context, "a", {}).With(context, "b", {}));
}

TEST_F(Ir, OpsAreInsertedMovedAndDetached) {
  Operation* const a = Op("a");
  Operation* const c = Op("c", {}, 1);
  c->set_location(Location::Text(4));
  EXPECT_EQ(Builder::Before(*c).Create("b", {}, {})->location(), Location::Text(4));
  Operation* const d = Builder::After(*c).Create("d", {}, {f32});
  EXPECT_EQ(OpNames(top), "abcd");
  d->MoveTo(top, a);
  a->MoveTo(top, a);
  EXPECT_EQ(OpNames(top), "dabc");
  a->MoveTo(c->region(0).block());
  d->Detach();
  EXPECT_EQ(OpNames(top), "bca");
  EXPECT_EQ(top.size(), 2);
  EXPECT_EQ(a->parent()->parent_op(), c);
  EXPECT_EQ(d->result(0).block(), nullptr);
  EXPECT_ERROR(Builder::After(*d), "in no block");
}

TEST_F(Ir, AWalkMayEraseItsOp) {
  const Value x = Op("x")->result(0);
  Block& body = Op("e", {}, 1)->region(0).block();
  const Value argument = body.AddArg(f32);
  Operation* const inner = Builder(body).Create("i", {x, argument}, {f32});
  Op("e");
  Op("k");
  top.Walk([](Operation& op) {
    if (op.name() == "e") op.Erase();
  });
  EXPECT_EQ(OpNames(top), "xk");
  EXPECT_TRUE(x.use_empty() && inner->erased() && inner->result(0).erased() && argument.erased());
}

TEST_F(Ir, VectorsAreCombinedAndTakenApart) {
  const Value x = Op("x")->result(0);
  const Value vector = builder.Combine(std::vector<Value>{x, nullptr});
  EXPECT_THAT(builder.Split(vector)->result_types(), ElementsAre(f32, Type()));
  EXPECT_EQ(builder.Slice(vector, 1).defining_op()->attribute("index").as_int(), 1);
  EXPECT_ERROR(builder.Slice(vector, 2), "element 2");
  EXPECT_ERROR(builder.Split(x), "not a vector");
}

TEST_F(Ir, ArgumentsKeepTheirIndexAndKeyword) {
  const Value first = top.AddArg(f32);
  const Value second = top.AddArg(f32);
  const Value keyword = top.AddKwarg("k", f32);
  Operation* const user = Op("u", {keyword});
  top.EraseArg(first);
  EXPECT_THAT(top.args(), ElementsAre(second));
  EXPECT_EQ(second.index(), 1);
  EXPECT_EQ(top.kwarg("k"), keyword);
  EXPECT_ERROR(top.AddKwarg("k", f32), "already has");
  EXPECT_ERROR(top.EraseArg(keyword), "still used");
  EXPECT_ERROR(top.EraseArg(first), "not an argument");
  user->Erase();
  top.EraseArg(keyword);
  EXPECT_FALSE(top.kwarg("k"));
}

TEST_F(Ir, ACloneOutlivesItsOriginal) {
  const Value keyword = top.AddKwarg("k", f32);
  keyword.set_attributes(AttributeSet::Get(context, {{"a", Attribute::Bool(context, true)}}));
  Operation* const loop = Op("loop", {keyword, nullptr}, 1);
  loop->set_location(Location::Legacy(0, 7));
  Block& body = loop->region(0).block();
  Builder(body).Create("yield", {body.AddArg(f32), keyword}, {});
  program.set_release(Release::k3_0);
  program = program.Clone();

  const Operation& copy = *program.block()->first();
  const Block& copied_body = copy.region(0).block();
  const Value copied_keyword = program.block()->kwarg("k");
  EXPECT_EQ(program.release(), Release::k3_0);
  EXPECT_EQ(copy.location(), Location::Legacy(0, 7));
  EXPECT_THAT(copy.operands(), ElementsAre(copied_keyword, Value()));
  EXPECT_THAT(copied_body.first()->operands(), ElementsAre(copied_body.args()[0], copied_keyword));
  EXPECT_THAT(copied_keyword.type().dims(), ElementsAre(2, kDynamic));
  EXPECT_TRUE(copied_keyword.attributes().Find("a").as_bool());
}

TEST_F(Ir, MisuseThrowsAndChangesNothing) {
  Operation* const x = Op("x", {}, 1);
  Operation* const user = Op("u", {x->result(0)});
  Operation* const gone = Op("g", {}, 1);
  gone->Erase();
  Program other;
  const Value foreign = other.block()->AddArg({});
  Block& body = x->region(0).block();
  ValueMap map;

  EXPECT_ERROR(x->Erase(), "still used");
  EXPECT_ERROR(x->operand(0), "'x' has no operand 0");
  EXPECT_ERROR(x->result(1), "no result 1");
  EXPECT_ERROR(x->region(1), "no region 1");
  EXPECT_ERROR(x->set_given_name("n"), "gives no name");
  EXPECT_ERROR(x->MoveTo(body), "its own region");
  EXPECT_ERROR(x->MoveTo(*other.block()), "another program");
  EXPECT_ERROR(user->MoveTo(body, x), "not in the block");
  EXPECT_ERROR(user->MoveTo(gone->region(0).block()), "erased");
  EXPECT_ERROR(user->set_operand(0, foreign), "another program");
  EXPECT_ERROR(x->result(0).ReplaceAllUsesWith(gone->result(0)), "erased");
  EXPECT_ERROR(gone->Erase(), "erased");
  EXPECT_ERROR(gone->set_attributes({}), "erased");
  EXPECT_ERROR(Op("n", {x->result(0), foreign}), "another program");
  EXPECT_ERROR(Op("n", {}, 1 << 16), "65535 regions");
  EXPECT_ERROR(Builder(body, user).Create("n", {x->result(0)}, {}), "not in the block");
  EXPECT_ERROR(Builder(body).Clone(*x, map), "its own region");
  EXPECT_ERROR(builder.CloneContents(top, map), "into itself");
  EXPECT_ERROR(Value().set_type(f32), "null value");
  EXPECT_ERROR(x->result(0).set_attributes({}), "block argument");

  EXPECT_EQ(OpNames(top), "xu");
  EXPECT_EQ(UsesOf(x->result(0)), (UseList{{user, 0}}));
}

struct Kind {
  std::string_view op;
  std::string_view attribute;
  AttrKind holds = AttrKind::kString;
};
constexpr Kind kEditedOps[] = {{"builtin.parameter", "parameter_name"},
                               {"builtin.set_parameter", "parameter_name"},
                               {"builtin.shadow_output", "output_name"},
                               {"builtin.constant", "value", AttrKind::kTensorName},
                               {"pd_op.data", "name"},
                               {"pd_op.feed", "name"},
                               {"pd_op.fetch", "name"},
                               {"pd_kernel.phi_kernel", "name"},
                               {"pd_op.relu", ""}};
constexpr std::string_view kAttributes[] = {"parameter_name", "output_name", "value", "name"};
constexpr std::string_view kGivenNames[] = {"", "a", "b", "a name too long to be inline"};

// Makes random edits of every kind, and keeps its own record of what each use list should be.
class RandomEditor {
 public:
  explicit RandomEditor(unsigned seed) : random_(seed) {}

  void Edit() {
    Context& context = program_.context();
    Operation* const op = ops_.empty() ? nullptr : Pick(ops_);
    switch (op == nullptr ? 0 : random_() % 12) {
      case 0:
      case 1:
      case 2: Create(); break;
      case 3: Erase(*op); break;
      case 4: op->Detach(); break;
      case 5:
        if (Block& block = *Pick(blocks_); !op->Holds(block)) op->MoveTo(block, PickPlace(block));
        break;
      case 6:
        if (op->naming() != Naming::kNone) op->set_given_name(Pick(kGivenNames));
        break;
      case 7: op->set_attribute(Pick(kAttributes), PickAttribute()); break;
      case 8:
        op->set_attributes(AttributeSet::Get(context, {{Pick(kAttributes), PickAttribute()}}));
        break;
      case 9: SetOperand(*op, PickValue()); break;
      case 10: ReplaceAll(op->result(0), PickValue()); break;
      default: Clone(*op);
    }
  }

  void Check() {
    for (const Block* block : blocks_) CheckIndex(*block);
    for (const Operation* op : ops_) ASSERT_EQ(UsesOf(op->result(0)), uses_[op->result(0)]);
  }

  static void CheckIndex(const Block& block) {
    std::map<std::string_view, std::vector<const Operation*>> scanned;
    size_t size = 0;
    const Operation* previous = nullptr;
    for (const Operation& op : block) {
      ASSERT_TRUE(op.prev() == std::exchange(previous, &op) && op.parent() == &block);
      ++size;
      const auto* const kind = std::ranges::find(kEditedOps, op.name(), &Kind::op);
      const Attribute name = op.attribute(kind->attribute);
      if (name.is(kind->holds)) scanned[name.as_string()].push_back(&op);
    }
    ASSERT_TRUE(block.size() == size && block.last() == previous);
    for (const std::string_view name : kGivenNames) {
      const auto indexed = block.OpsNamed(name);
      ASSERT_TRUE(std::ranges::is_permutation(indexed, scanned[name])) << name;
    }
  }

 private:
  template <typename Range>
  std::ranges::range_value_t<Range> Pick(const Range& range) {
    return range[random_() % std::size(range)];
  }
  Value PickValue() { return ops_.empty() || random_() % 8 == 0 ? Value() : Pick(ops_)->result(0); }
  Operation* PickPlace(Block& block) {
    Operation* place = block.first();
    for (size_t i = random_() % (block.size() + 1); i > 0; --i) place = place->next();
    return place;
  }
  Attribute PickAttribute() {
    Context& context = program_.context();
    const std::string_view name = Pick(kGivenNames);
    const Attribute text = Attribute::String(context, name);
    return Pick(std::vector<Attribute>{text, text, Attribute::TensorName(context, name),
                                       Attribute::Int32(context, 1), Attribute()});
  }

  void Record(Operation& op) {
    ops_.push_back(&op);
    uses_[op.operand(0)].insert(uses_[op.operand(0)].begin(), {&op, 0});
    if (op.num_regions() == 0) return;
    blocks_.push_back(&op.region(0).block());
    for (Operation& inner : op.region(0).block()) Record(inner);
  }
  void Create() {
    Block& block = *Pick(blocks_);
    const Kind kind = Pick(kEditedOps);
    const auto attributes = AttributeSet::Get(
        program_.context(), {{Pick(kAttributes), PickAttribute()},
                             {kind.attribute.empty() ? "name" : kind.attribute, PickAttribute()}});
    Record(*Builder(block, PickPlace(block))
                .Create(kind.op, {PickValue()}, {Type()}, attributes, random_() % 6 == 0 ? 1 : 0));
  }
  void Clone(const Operation& op) {
    ValueMap map;
    if (Block& block = *Pick(blocks_); !op.Holds(block) && ops_.size() < 60) {
      Record(*Builder(block, PickPlace(block)).Clone(op, map));
    }
  }
  void SetOperand(Operation& op, Value value) {
    Relink(op, value);
    op.set_operand(0, value);
  }
  void Relink(Operation& op, Value value) {
    std::erase(uses_[op.operand(0)], UseList::value_type(&op, 0));
    uses_[value].insert(uses_[value].begin(), {&op, 0});
  }
  void ReplaceAll(Value from, Value to) {
    if (from != to) {
      for (const auto& [user, index] : UseList(uses_[from])) Relink(*user, to);
    }
    from.ReplaceAllUsesWith(to);
  }
  void Erase(Operation& op) {
    for (Operation* held : ops_) {
      if (held == &op || (held->parent() != nullptr && op.Holds(*held->parent()))) {
        ReplaceAll(held->result(0), nullptr);
        Relink(*held, nullptr);
      }
    }
    op.Erase();
    std::erase_if(ops_, [](const Operation* old) { return old->erased(); });
    std::erase_if(blocks_, [](const Block* block) {
      return block->parent_op() != nullptr && block->parent_op()->erased();
    });
  }

  std::mt19937 random_;
  Program program_;
  std::vector<Operation*> ops_;
  std::vector<Block*> blocks_ = {program_.block()};
  std::unordered_map<Value, UseList> uses_;
};

TEST(RandomEdits, KeepTheNameIndexAndTheUseListsRight) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomEditor editor(seed);
    for (int step = 0; step < 200; ++step) {
      editor.Edit();
      ASSERT_NO_FATAL_FAILURE(editor.Check()) << "seed " << seed << ", step " << step;
    }
  }
}

TEST_F(Ir, ManyOpsOfOneNameMayComeAndGoInAnyOrder) {
  std::vector<Operation*> ops(100);
  for (Operation*& op : ops) (op = Op("builtin.parameter"))->set_given_name("w");
  std::mt19937 random(1);
  for (int step = 0; step < 2000; ++step) {
    Operation& op = *ops[random() % ops.size()];
    // The list shrinks to a few ops and grows again.
    const bool grows = step / 400 % 2 == 1;
    (random() % 16 != 0) == grows ? op.MoveTo(top) : op.Detach();
    std::vector<Operation*> listed;
    for (Operation& member : top) listed.push_back(&member);
    ASSERT_TRUE(std::ranges::is_permutation(top.OpsNamed("w"), listed)) << step;
  }
}

TEST_F(Ir, ThreadsMayLookUpNamesInOneProgramAndItsClone) {
  constexpr int kCount = 2000;
  for (int i = 0; i < kCount; ++i) Op("builtin.parameter")->set_given_name(std::to_string(i));
  const size_t bytes = context.memory_bytes();
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      const Program clone = program.Clone();
      for (const Block* block : {&std::as_const(top), clone.block()}) {
        int number = 0;
        for (const Operation& op : *block) {
          const auto found = block->OpsNamed(std::to_string(number++));
          ASSERT_TRUE(found.size() == 1 && found[0] == &op);
          ASSERT_THAT(block->OpsNamed("absent " + std::to_string(number)), IsEmpty());
        }
        EXPECT_EQ(number, kCount);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(context.memory_bytes(), bytes) << "a look-up must not write to the program";
}

}  // namespace
}  // namespace pir
