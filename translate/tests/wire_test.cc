// The reader of legacy programs, against the messages that protobuf generates.
#include "translate/legacy/wire.h"

#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "translate/legacy/program.pb.h"
#include "translate/legacy/text.h"

namespace pir::legacy {
namespace {

namespace wire = pirkit::wire;

void AddRandomAttribute(wire::Op& op, std::mt19937_64& random) {
  wire::Attribute& attribute = *op.add_attributes();
  attribute.set_name("a" + std::to_string(op.attributes_size()));
  const auto kind = static_cast<AttrKind>(random() % 9);
  attribute.set_kind(static_cast<int32_t>(kind));
  const auto integer = [&] { return static_cast<int32_t>(random()); };
  const auto real = [&] { return static_cast<float>(integer()) / 64; };
  for (uint64_t items = IsList(kind) ? random() % 4 : 1; items > 0; --items) {
    switch (kind) {
      case AttrKind::kInt: attribute.set_i32(integer()); break;
      case AttrKind::kFloat: attribute.set_f32(real()); break;
      case AttrKind::kString: attribute.set_text(std::string(random() % 300, '\xE9')); break;
      case AttrKind::kInts: attribute.add_i32s(integer()); break;
      case AttrKind::kFloats: attribute.add_f32s(real()); break;
      case AttrKind::kStrings: attribute.add_texts(std::to_string(random())); break;
      case AttrKind::kBool: attribute.set_flag(random() % 2 == 0); break;
      case AttrKind::kBools: attribute.add_flags(random() % 2 == 0); break;
      default: attribute.set_block(integer());
    }
  }
}

// In the form that `Write` gives: sorted slots, and no field that holds its default.
std::string RandomMessage(uint64_t seed) {
  std::mt19937_64 random(seed);
  wire::Program program;
  program.mutable_version()->set_number(static_cast<int64_t>(random()));
  for (int index = 0; index <= static_cast<int>(seed % 3); ++index) {
    wire::Block& block = *program.add_blocks();
    block.set_index(index);
    block.set_parent(index - 1);
    for (int i = 0; i < 4; ++i) {
      wire::Variable& var = *block.add_variables();
      var.set_name("v" + std::to_string(i));
      var.mutable_type()->set_kind(static_cast<int32_t>(VarKind::kTensor));
      wire::LeveledTensor& dense = *var.mutable_type()->mutable_dense();
      dense.set_lod_level(static_cast<int32_t>(random() % 3));
      dense.mutable_tensor()->set_element(static_cast<int32_t>(random() % 7));
      while (random() % 4 != 0) dense.mutable_tensor()->add_dims(static_cast<int64_t>(random()));
      if (random() % 2 == 0) var.set_persistable(true);

      wire::Op& op = *block.add_ops();
      op.set_type("op" + std::to_string(random() % 9));
      for (wire::Slot* const slot : {op.add_inputs(), op.add_outputs()}) {
        slot->set_name("X");
        while (random() % 3 != 0) slot->add_variables("v" + std::to_string(random() % 4));
      }
      while (random() % 6 != 0) AddRandomAttribute(op, random);
    }
  }
  return program.SerializeAsString();
}

TEST(Wire, ReadsWhatProtobufWrites) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const std::string bytes = RandomMessage(seed);
    ASSERT_EQ(Write(Read(bytes)), bytes) << "seed " << seed;
  }
}

TEST(Wire, RefusesEveryTruncationThatProtobufRefuses) {
  const std::string bytes = RandomMessage(2);
  for (size_t size = 1; size < bytes.size(); ++size) {
    const std::string cut = bytes.substr(0, size);
    if (wire::Program().ParseFromString(cut)) continue;
    EXPECT_THROW(Read(cut), Error) << size << " bytes";
  }
}

TEST(Wire, FindsEachDeclarationWhateverTheOrderOfItsNames) {
  constexpr int kNames = 100;
  std::mt19937_64 random(1);
  wire::Program message;
  std::map<std::pair<size_t, std::string>, bool> declared;
  for (int index = 0; index < 4; ++index) {
    wire::Block& block = *message.add_blocks();
    block.set_index(index);
    block.set_parent(index - 1);
    for (int i = 0; i < kNames; ++i) {
      wire::Variable& var = *block.add_variables();
      var.set_name(std::to_string(random() % (2 * size_t{kNames})));
      var.mutable_type()->set_kind(static_cast<int32_t>(VarKind::kRaw));
      var.set_persistable(declared[{index, var.name()}] = random() % 2 == 0);
    }
  }
  const std::string bytes = message.SerializeAsString();
  const Program program = Read(bytes);
  for (size_t index = 0; index < program.blocks.size(); ++index) {
    for (int i = 0; i < 2 * kNames; ++i) {
      const Name name = program.FindName(std::to_string(i));
      const Var* const var = name ? program.blocks[index].Find(name) : nullptr;
      const auto expected = declared.find({index, std::to_string(i)});
      ASSERT_EQ(var != nullptr, expected != declared.end());
      if (var == nullptr) continue;
      EXPECT_EQ(var->name, name);
      EXPECT_EQ(var->persistable, expected->second);
    }
  }
}

// Protobuf joins messages by appending them, so ops and declarations can come in any order.
TEST(Wire, ReadsABlockWhoseOpsAndDeclarationsAreMixed) {
  std::mt19937_64 random(1);
  wire::Block whole;
  whole.set_index(0);
  whole.set_parent(-1);
  std::string mixed = whole.SerializeAsString();
  for (int i = 0; i < 500; ++i) {
    wire::Block piece;
    if (random() % 3 == 0) {
      wire::Variable& var = *piece.add_variables();
      var.set_name("v" + std::to_string(i));
      var.mutable_type()->set_kind(static_cast<int32_t>(VarKind::kRaw));
    } else {
      wire::Op& op = *piece.add_ops();
      op.set_type("f");
      for (const char* const name : {random() % 2 == 0 ? "A" : "Z", "X"}) {
        wire::Slot& slot = *op.add_inputs();
        slot.set_name(name);
        while (random() % 8 != 0) slot.add_variables("v" + std::to_string(random() % 500));
      }
    }
    mixed += piece.SerializePartialAsString();
    whole.MergeFrom(piece);
  }
  const auto as_program = [](const std::string& block) {
    wire::Slot holder;  // Its first field has the number and wire type of a program's blocks.
    holder.set_name(block);
    return holder.SerializeAsString();
  };
  const std::string bytes = as_program(mixed);
  const Program program = Read(bytes);
  ASSERT_EQ(std::ssize(program.blocks[0].ops), whole.ops_size());
  for (int i = 0; i < whole.ops_size(); ++i) {
    for (const wire::Slot& slot : whole.ops(i).inputs()) {
      std::vector<std::string_view> names;
      for (const Name name : program.blocks[0].ops[i].Input(slot.name()))
        names.push_back(name.str());
      EXPECT_THAT(names, testing::ElementsAreArray(slot.variables()));
    }
  }
  EXPECT_EQ(PrintText(program), PrintText(Read(as_program(whole.SerializeAsString()))));
}

TEST(Wire, DecodesPackedLists) {
  using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)
  // Field 6 as one run of bytes, holding 1 and 300.
  const AttrValue value = Attr{"a", "\x32\x03\x01\xAC\x02"sv, AttrKind::kInts}.Decode();
  ASSERT_EQ(value.numbers.size(), 2U);
  EXPECT_EQ(value.numbers[0].integer, 1);
  EXPECT_EQ(value.numbers[1].integer, 300);
}

// A field of under 128 bytes, for encodings that protobuf reads but does not write.
std::string Delimited(int field, const std::string& content) {
  return std::string{static_cast<char>((field << 3) | 2), static_cast<char>(content.size())} +
         content;
}

std::string WithVariable(const std::string& fields) {
  return Delimited(1, std::string("\x08\x00", 2) + Delimited(3, Delimited(1, "x") + fields));
}

TEST(Wire, MergesADeclarationThatComesInPieces) {
  const std::string dense = "\x08\x07";
  const std::string rows = "\x08\x08";
  const std::string head = "\x08\x05\x10\x02";        // f32[2]
  const std::string tail = Delimited(2, "\x03\x04");  // Two more sizes, packed.
  const auto leveled = [](const std::string& tensor) { return Delimited(3, Delimited(1, tensor)); };
  for (const std::string& type : {
           Delimited(2, dense + Delimited(3, Delimited(1, head) + Delimited(1, tail))),
           Delimited(2, dense + leveled(head) + Delimited(3, "\x10\x01") + leveled(tail)),
           Delimited(2, dense + leveled(head)) + Delimited(2, leveled(tail)),
           Delimited(2, Delimited(2, head + tail)) + Delimited(2, rows),
           Delimited(2, dense + leveled("\x10\x09") + Delimited(2, head)) +
               Delimited(2, rows + Delimited(2, tail)),
           Delimited(2, dense + "\x30\x01" + leveled(head + tail)),  // Field 6 is unknown.
       }) {
    const std::string bytes = WithVariable(type);
    wire::Program message;
    ASSERT_TRUE(message.ParseFromString(bytes));
    const std::string usual = message.SerializeAsString();
    EXPECT_THAT(PrintText(Read(bytes)), testing::HasSubstr("f32[2,3,4]"));
    EXPECT_EQ(PrintText(Read(bytes)), PrintText(Read(usual)));
  }
}

TEST(Wire, RefusesAKindThatOnlyEndsLikeAKnownOne) {
  EXPECT_THAT([] { Read(WithVariable(Delimited(2, "\x08\x87\x02"))); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("unknown kind 263")));
}

TEST(Wire, JoinsSlotsOfOneNameAsPaddleDoes) {
  wire::Program message;
  ASSERT_TRUE(message.ParseFromString(Write(ParseText("f(X=a, Y=b) -> (Out=c)"))));
  wire::Op& op = *message.mutable_blocks(0)->mutable_ops(0);
  const auto fill = [](wire::Slot* slot, const char* name, const char* variable) {
    slot->set_name(name);
    slot->add_variables(variable);
  };
  fill(op.add_inputs(), "X", "d");
  fill(op.add_inputs(), "X", "e");
  fill(op.add_outputs(), "Out", "f");
  const std::string bytes = message.SerializeAsString();
  EXPECT_EQ(PrintText(Read(bytes)), "f(X=[a,d,e], Y=b) -> (Out=[c,f])\n");
}

TEST(Wire, LeavesOutCallStacks) {
  const std::string bytes = Write(ParseText(R"(relu() {op_callstack=["a.py"], b=1})"));
  const Program program = Read(bytes);
  ASSERT_EQ(program.blocks[0].ops[0].attrs.size(), 1U);
  EXPECT_EQ(program.blocks[0].ops[0].GetInt("b", 0), 1);
}

TEST(Wire, MarksSetValueAsRecentOnlyIfItHasValues) {
  const auto versions = [](std::string_view text) {
    wire::Program message;
    EXPECT_TRUE(message.ParseFromString(Write(ParseText(text))));
    return message.op_versions().entries_size();
  };
  EXPECT_EQ(versions("set_value() {values=scalar[1]}"), 1);
  EXPECT_EQ(versions("set_value() {fp32_values=[1.0]}"), 0);
}

}  // namespace
}  // namespace pir::legacy
