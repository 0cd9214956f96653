#include "fuzz/mutate.h"

#include <iterator>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "translate/legacy/wire.h"

namespace pir::fuzz {
namespace {

using legacy::AttrKind;
using legacy::Number;

constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
constexpr int64_t kIntegers[] = {0,  1,  -1,      2,         -2,        3,         4,     5,
                                 -5, 64, 1 << 16, INT32_MAX, INT32_MIN, 1LL << 32, kMost, ~kMost};
constexpr double kReals[] = {0,
                             -0.0,
                             0.5,
                             -1,
                             1e-40,
                             1e10,
                             3e38,
                             -1e300,
                             std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN()};
constexpr std::string_view kTexts[] = {"", "NHWC", "NCHW", "SAME", "max", "LSTM", "\"\n\xff", "x"};

class Mutator {
 public:
  Mutator(legacy::Program& program, uint32_t seed) : program_(program), random_(seed) {}

  void Run() {
    for (size_t left = 1 + Below(3); left > 0; --left) {
      legacy::Block& block = Pick(program_.blocks);
      const size_t choice = Below(16);
      if (choice == 0) {
        ChangeBlock(block);
      } else if (choice < 5 || block.ops.empty()) {
        ChangeVar(block);
      } else if (choice == 5) {
        ChangeOps(block.ops);
      } else if (choice < 10) {
        ChangeSlots(Below(2) == 0 ? PickOp(block).inputs : PickOp(block).outputs);
      } else {
        ChangeAttribute(PickOp(block));
      }
    }
  }

 private:
  size_t Below(size_t count) { return random_() % count; }

  template <typename List>
  auto Pick(List& list) -> decltype(list[0]) {
    return list[Below(std::size(list))];
  }

  // Most ops of a small case are feeds, which would otherwise get most of the changes.
  legacy::Op& PickOp(legacy::Block& block) {
    legacy::Op* op = &Pick(block.ops);
    for (int tries = 0; tries < 4 && (op->type == "feed" || op->type == "fetch"); ++tries) {
      op = &Pick(block.ops);
    }
    return *op;
  }

  legacy::Name AnyName() {
    const auto vars = Pick(program_.blocks).vars();
    if (!vars.empty() && Below(8) != 0) return Pick(vars).name;
    return program_.Intern(Below(4) != 0 ? legacy::kEmptyName : "undeclared");
  }

  int32_t AnyBlock() { return static_cast<int32_t>(Below(program_.blocks.size() + 1)) - 1; }

  // Empties a list, or drops, adds or replaces an item.
  template <typename List, typename Item>
  void ChangeList(List& list, const Item& item) {
    switch (list.empty() ? 0 : Below(6)) {
      case 0: list.push_back(item); break;
      case 1: list.erase(list.begin() + static_cast<ptrdiff_t>(Below(list.size()))); break;
      case 2: list.clear(); break;
      default: Pick(list) = item;
    }
  }

  void ChangeBlock(legacy::Block& block) {
    switch (Below(3)) {
      case 0: block.parent = AnyBlock(); break;
      case 1: block.forward = AnyBlock(); break;
      default: program_.blocks.push_back(legacy::Block(block));
    }
  }

  void ChangeVar(legacy::Block& block) {
    legacy::Var var{.name = AnyName()};
    if (const legacy::Var* const known = block.Find(var.name)) var = *known;
    switch (Below(8)) {
      case 0: var.kind = static_cast<legacy::VarKind>(7 + Below(25)); break;
      case 1:
        var.dtype = DataTypeOfCode(static_cast<int64_t>(Below(34))).value_or(var.dtype);
        break;
      case 2: var.persistable = !var.persistable; break;
      case 3: var.lod_level = static_cast<int32_t>(Pick(kIntegers)); break;
      default: ChangeList(var.dims, Pick(kIntegers));
    }
    block.Declare(std::move(var));
  }

  void ChangeOps(SideTable<legacy::Op>& ops) {
    auto& others = Pick(program_.blocks).ops;
    if (others.empty()) return;
    switch (Below(4)) {
      case 0: Pick(ops).type = Below(2) == 0 ? "unknown" : Pick(others).type; break;
      case 1: std::swap(Pick(ops), Pick(others)); break;
      default: ChangeList(ops, legacy::Op(Pick(others)));
    }
  }

  void ChangeSlots(std::pmr::vector<legacy::Slot>& slots) {
    if (slots.empty()) return;
    if (Below(4) == 0) {
      ChangeList(slots, legacy::Slot(Pick(slots)));
    } else {
      ChangeList(Pick(slots).args, AnyName());
    }
  }

  void ChangeAttribute(legacy::Op& op) {
    if (op.attrs.empty()) return;
    const legacy::Attr attr = Pick(op.attrs);
    const size_t choice = Below(8);
    if (choice == 0) return op.RemoveAttr(attr.name);
    legacy::AttrValue value = attr.Decode();
    if (choice < 3) value.kind = static_cast<AttrKind>(Below(size_t{18}));
    if (legacy::IsText(value.kind)) {
      value.numbers.clear();
      ChangeItems(value.kind, value.texts,
                  legacy::IsVariable(value.kind) ? AnyName().str() : Pick(kTexts));
    } else {
      value.texts.clear();
      ChangeItems(value.kind, value.numbers, AnyNumber(value.kind));
    }
    program_.SetAttr(op, attr.name, value);
  }

  template <typename List, typename Item>
  void ChangeItems(AttrKind kind, List& items, const Item& item) {
    if (legacy::IsList(kind)) return ChangeList(items, item);
    items = {item};
  }

  Number AnyNumber(AttrKind kind) {
    if (kind == AttrKind::kBlock) return Number::Integer(AnyBlock());
    switch (Below(8)) {
      case 0: return Number::Bool(Below(2) == 0);
      case 1: return Number::Complex(Pick(kReals), Pick(kReals));
      case 2: return Number::Real(Pick(kReals));
      default: return Number::Integer(Pick(kIntegers));
    }
  }

  legacy::Program& program_;
  std::mt19937 random_;
};

}  // namespace

std::string MutateProgram(std::string_view bytes, uint32_t seed) {
  legacy::Program program = legacy::Read(bytes);
  Mutator(program, seed).Run();
  return legacy::Write(program);
}

std::string MutateNumber(std::string_view text, unsigned seed) {
  constexpr std::string_view kEdges[] = {"0",
                                         "1",
                                         "2",
                                         "3",
                                         "5",
                                         "-1",
                                         "-2",
                                         "-7",
                                         "100",
                                         "65536",
                                         "2147483647",
                                         "-2147483648",
                                         "9223372036854775807",
                                         "-9223372036854775808"};
  constexpr std::string_view kOfNumber = "-.0123456789";
  std::vector<size_t> starts;
  const size_t end = std::min(text.find("--- output"), text.size());
  for (size_t i = std::min(text.find("--- input"), end); i + 1 < end; ++i) {
    const bool may_precede = std::string_view(":[, \n").find(text[i]) != std::string_view::npos;
    if (may_precede && kOfNumber.find(text[i + 1]) != std::string_view::npos)
      starts.push_back(i + 1);
  }
  std::mt19937 random(seed);
  if (starts.empty() || random() % 4 == 0) return {};
  const size_t start = starts[random() % starts.size()];
  return std::string(text).replace(start, text.find_first_not_of(kOfNumber, start) - start,
                                   kEdges[random() % std::size(kEdges)]);
}

}  // namespace pir::fuzz
