#include "ir/json/loadable.h"

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir::json {
namespace {

constexpr size_t kMostLoadedDimensions = 9;

class LoadCheck {
 public:
  LoadCheck(const Program& program, Release release)
      : release_(release), seen_(program.context().interned_count()) {}

  void Check(const Block& block) {
    for (const Value argument : block.args()) Check(argument.type());
    for (const Value argument : block.kwargs()) Check(argument.type());
  }

  void Check(const Operation& op) {
    op_ = &op;
    for (size_t i = 0; i < op.num_results(); ++i) Check(op.result(i).type());
    for (size_t i = 0; i < op.num_regions(); ++i) Check(op.region(i).block());
    if (!IsNew(op.attributes())) return;
    for (const NamedAttribute& entry : op.attributes()) Check(entry.value, entry.name.str());
  }

 private:
  template <typename Term>
  bool IsNew(Term term) {
    if (!term || seen_[term.id()]) return false;
    seen_[term.id()] = true;
    return true;
  }

  [[noreturn]] void Refuse(std::string_view what) const {
    const std::string cause =
        fmt::format("Paddle {} cannot load {}", Describe(release_).name, what);
    if (op_ == nullptr) throw Error(cause);
    throw Error(fmt::format("{}: {}", op_->name(), cause), op_->location());
  }

  void Check(Type type) {
    if (!IsNew(type)) return;
    if ((type.is_shaped() || type.is(TypeKind::kElement)) && type.dtype() == DataType::kUndefined) {
      Refuse("the element type `undefined`");
    }
    if (type.dims().size() > kMostLoadedDimensions) {
      Refuse(fmt::format("a tensor of more than {} dimensions", kMostLoadedDimensions));
    }
    for (const Type element : type.elements()) Check(element);
  }

  void Check(Attribute value, std::string_view name) {
    if (!IsNew(value)) return;
    if (value.is(AttrKind::kType)) Check(value.as_type());
    if (value.is(AttrKind::kLayout) && release_ == Release::k3_0) {
      Refuse(fmt::format("the attribute {}, since it is a layout", Quote(name)));
    }
    if (value.is(AttrKind::kDataType) &&
        (value.as_dtype() == DataType::kFloat8E5M2 || value.as_dtype() == DataType::kIndex)) {
      Refuse(fmt::format("the dtype {} in the attribute {}", Name(value.as_dtype()), Quote(name)));
    }
    if (!value.is(AttrKind::kArray)) return;
    for (const Attribute element : value.as_array()) Check(element, name);
  }

  Release release_;
  std::vector<bool> seen_;
  const Operation* op_ = nullptr;
};

}  // namespace

void RefuseUnloadable(const Program& program, Release release) {
  LoadCheck check(program, release);
  check.Check(*program.block());
  program.block()->Walk([&](const Operation& op) { check.Check(op); });
}

}  // namespace pir::json
