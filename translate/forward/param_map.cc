#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "ir/base/memory.h"
#include "ir/base/strings.h"
#include "ir/core/storage.h"

namespace pir {
namespace {

// As Python's `repr` quotes it.
void AppendQuoted(std::string& out, std::string_view text) {
  const bool prefers_double =
      text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos;
  const char quote = prefers_double ? '"' : '\'';
  out += quote;
  while (!text.empty()) {
    constexpr std::string_view kEscaped = "\\\n\r\t";
    const size_t length = Utf8Length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (const size_t escape = kEscaped.find(text[0]); escape != std::string_view::npos) {
      out += {'\\', "\\nrt"[escape]};
    } else if (length == 0 || byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      if (text[0] == quote) out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  out += quote;
}

void AppendValue(std::string& out, Value value, Syntax syntax) {
  const Operation* const op = value.defining_op();
  if (op != nullptr) {
    out += fmt::format("Value(define_op_name={}, index={}", op->name(), value.index());
  } else if (value) {
    out += fmt::format("Value(block_args, index={}", value.index());
  } else {
    out += "Value(null";
  }
  out += ", dtype=" + ToString(value.type(), syntax);
  if (syntax == Syntax::kPaddle3) {
    const Attribute flags = op != nullptr ? op->attribute("stop_gradient") : Attribute();
    const bool has_flag = flags.is(AttrKind::kArray) && value.index() < flags.as_array().size();
    out += has_flag && flags.as_array()[value.index()].as_int() == 0 ? ", stop_gradient=False"
                                                                     : ", stop_gradient=True";
  }
  out += ')';
}

}  // namespace

std::span<const Value> ParamMap::Find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return entry.values;
  }
  return {};
}

void ParamMap::Add(Context& context, std::string_view name, std::span<const Value> values) {
  Arena& arena = detail::Storage::Of(context).arena();
  entries_.push_back({arena.Copy(name), arena.Copy(values)});
}

void ParamMap::Reserve(size_t count) {
  entries_.reserve(count);
  PreferHugePages(entries_.data(), count * sizeof(Entry));
}

std::string ParamMap::Show(Value value, Release release) {
  std::string out;
  AppendValue(out, value, Describe(release).syntax);
  return out;
}

std::string ParamMap::ToString(Release release) const {
  std::string out = "{";
  for (const Entry& entry : entries_) {
    if (out.size() > 1) out += ", ";
    AppendQuoted(out, entry.name);
    out += ": [";
    for (const Value& value : entry.values) {
      if (&value != entry.values.data()) out += ", ";
      AppendValue(out, value, Describe(release).syntax);
    }
    out += ']';
  }
  return out + "}";
}

}  // namespace pir
