#include <algorithm>
#include <numeric>
#include <utility>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/edits.h"
#include "translate/legacy/jit_outputs.h"
#include "translate/legacy/program.h"

namespace pir::legacy {
namespace {

bool GivesInput(const wire::Op& op) { return op.type() == "feed" || op.type() == "data"; }
bool IsPort(const wire::Op& op) { return GivesInput(op) || op.type() == "fetch"; }

// A cut point, with its time as the place of the op after which it lies; -1 is before all.
struct Point : CutPoint {
  int after = -1;
  bool is_overwritten = false;
};

class LegacyCutter {
 public:
  LegacyCutter(Document& document, std::span<const CutPoint> inputs,
               std::span<const CutPoint> outputs)
      : document_(document), ops_(*document.top().mutable_ops()), taken_(document.Names()) {
    for (const CutPoint& input : inputs) inputs_.push_back({input, PlaceOfInput(input)});
    for (const CutPoint& output : outputs) outputs_.push_back({output, PlaceOf(output)});
    NameSet names;
    for (const std::span<const CutPoint> points : {inputs, outputs}) {
      for (const CutPoint& point : points) {
        if (point.name != point.variable && taken_.contains(point.name)) {
          throw Error("another variable is named " + Quote(point.name));
        }
        names.insert(point.name);
      }
    }
    taken_.merge(names);
  }

  void Run(bool keep_feeds) {
    for (Point& input : inputs_) Detach(input);
    const std::vector<bool> is_needed = FindNeeded();
    std::vector<wire::Op> kept = Feeds(keep_feeds);
    NameMap renamed;
    for (int place = -1; place < ops_.size(); ++place) {
      if (place >= 0 && is_needed[place]) kept.push_back(ops_.Get(place));
      for (Point& output : outputs_) {
        if (output.after == place) Hold(output, kept, renamed);
      }
    }
    for (size_t i = 0; i < outputs_.size(); ++i) kept.push_back(Port("fetch", outputs_[i], i));
    ops_.Clear();
    for (wire::Op& op : kept) *ops_.Add() = std::move(op);
    document_.Rename(renamed);
    document_.DropUnused();
    std::vector<int32_t> columns(outputs_.size());
    std::iota(columns.begin(), columns.end(), 0);
    SetJitOutputOrder(document_, columns);
  }

 private:
  template <typename Test>
  int LastPlace(int end, const Test& test) {
    int place = end;
    while (place >= 0 && !test(*ops_.Mutable(place))) --place;
    return place;
  }

  template <typename Visit>
  void ForEachNameWithin(wire::Op& op, const Visit& visit) {
    document_.Walk(op, [&](wire::Op& inner) { ForEachName(inner, visit); });
  }

  bool Writes(wire::Op& op, std::string_view variable) {
    bool writes = false;
    ForEachNameWithin(op, [&](const std::string& name, bool is_written) {
      writes = writes || (is_written && name == variable);
    });
    return writes;
  }

  int PlaceOf(const CutPoint& point) {
    const int last = ops_.size() - 1;
    if (point.time == CutPoint::Time::kEnd) return last;
    int place = LastPlace(last, [&](const wire::Op& op) {
      switch (point.time) {
        case CutPoint::Time::kStart: return GivesInput(op) && FirstOutput(op) == point.variable;
        case CutPoint::Time::kAfterOp: return &op == point.op;
        default: return op.type() == "fetch" && FirstInput(op) == point.variable;
      }
    });
    if (point.time == CutPoint::Time::kAfterOp && place >= 0) {
      while (place <= last && !Writes(*ops_.Mutable(place), point.variable)) ++place;
    }
    if (place > last || (place < 0 && point.time != CutPoint::Time::kStart)) {
      throw Error(Quote(point.name) + " is no variable of its top block");
    }
    return place;
  }

  // An input stands in for the op that wrote its value.
  int PlaceOfInput(const CutPoint& input) {
    return LastPlace(PlaceOf(input), [&](wire::Op& op) { return Writes(op, input.variable); });
  }

  // Gives the input a variable that no op writes before its time.
  void Detach(Point& input) {
    const std::string variable = input.variable;
    const bool is_new = input.name != variable;
    const bool is_computed = input.after >= 0 && !GivesInput(ops_.Get(input.after));
    if (is_computed && !is_new && document_.Variable(variable).persistable()) {
      throw Error(Quote(variable) + " would be both an input and a parameter");
    }
    if (is_new || is_computed) {
      const std::string other = is_new ? input.name : FreshName(variable, taken_);
      document_.DeclareLike(variable, other);
      // The variable keeps its name on one side: a new name is for what follows, a number for the
      // rest.
      for (int place = 0; place < ops_.size(); ++place) {
        if ((place > input.after) != is_new) continue;
        document_.Walk(*ops_.Mutable(place),
                       [&](wire::Op& op) { RenameIn(op, {{variable, other}}); });
      }
      for (std::vector<Point>* points : {&inputs_, &outputs_}) {
        for (Point& point : *points) {
          if (point.variable == variable && (point.after >= input.after) == is_new) {
            point.variable = other;
          }
        }
      }
    }
    DeclareInput(input);
  }

  void DeclareInput(const Point& input) {
    wire::Variable& variable = document_.Variable(input.name);
    if (FindPort("feed", input.name) != nullptr) return;
    const std::optional<int32_t> code = CodeOfDataType(input.dtype);
    if (!code || variable.type().kind() != static_cast<int32_t>(VarKind::kTensor)) {
      throw Error(Quote(input.name) + " cannot be fed");
    }
    variable.mutable_type()->mutable_dense()->mutable_tensor()->set_element(*code);
    SetDims(variable, input.dims);
    variable.set_need_check_feed(true);
    if (!variable.persistable()) return;
    variable.clear_persistable();
    variable.clear_is_parameter();
    // A sub-block may declare a parameter again.
    for (int index = 1; index < document_.program().blocks_size(); ++index) {
      auto& inner = *document_.program().mutable_blocks(index)->mutable_variables();
      const auto is_copy = [&](const wire::Variable& v) { return v.name() == input.name; };
      inner.erase(std::remove_if(inner.begin(), inner.end(), is_copy), inner.end());
    }
  }

  // Walks backwards with the variables whose values are still wanted.
  std::vector<bool> FindNeeded() {
    NameSet dense;
    for (const wire::Variable& variable : document_.top().variables()) {
      if (variable.type().kind() == static_cast<int32_t>(VarKind::kTensor)) {
        dense.insert(variable.name());
      }
    }
    std::vector<bool> is_needed(ops_.size());
    NameSet live;
    NameSet written;
    for (int place = ops_.size() - 1; place >= -1; --place) {
      for (Point& output : outputs_) {
        if (output.after != place) continue;
        output.is_overwritten = written.contains(output.variable);
        live.insert(output.variable);
      }
      if (place < 0 || IsPort(ops_.Get(place))) continue;
      wire::Op& op = *ops_.Mutable(place);
      std::vector<std::string> names[2];  // Those read, and those written.
      ForEachNameWithin(op, [&](const std::string& name, bool is_written) {
        names[is_written ? 1 : 0].push_back(name);
      });
      is_needed[place] = std::ranges::any_of(names[1], [&](auto& n) { return live.contains(n); });
      if (!is_needed[place]) continue;
      // A sub-block may not run, and an array is written in parts.
      for (const std::string& name : names[1]) {
        if (dense.contains(name) && !HasSubBlock(op)) live.erase(name);
      }
      live.insert(names[0].begin(), names[0].end());
      written.insert(names[1].begin(), names[1].end());
    }
    for (const Point& input : inputs_) live.erase(input.name);
    for (const wire::Op& op : ops_) {
      if (!GivesInput(op) || !live.contains(FirstOutput(op))) continue;
      throw Error("an op also lists the input " + Quote(FirstOutput(op)));
    }
    return is_needed;
  }

  // Brings an output's value under its name.
  void Hold(Point& output, std::vector<wire::Op>& kept, NameMap& renamed) {
    if (output.name == output.variable && !output.is_overwritten) return;
    const auto holds = [&](const Point& point) { return point.variable == output.variable; };
    const bool is_given =
        std::ranges::any_of(inputs_, holds) || document_.Variable(output.variable).persistable();
    if (!output.is_overwritten && !is_given && std::ranges::count_if(outputs_, holds) == 1) {
      renamed[output.variable] = output.name;
      return;
    }
    const bool is_input = std::ranges::find(inputs_, output.name, &Point::name) != inputs_.end();
    if (is_input || (is_given && output.name == output.variable)) {
      throw Error(Quote(output.name) + " would name two values");
    }
    if (output.name == output.variable) {  // The variable and its copy swap names at the end.
      output.name = FreshName(output.variable, taken_);
      renamed[output.variable] = output.name;
      renamed[output.name] = output.variable;
    }
    document_.DeclareLike(output.variable, output.name);
    kept.push_back(MakeOutputCopy(document_, output.variable, output.name));
  }

  const wire::Op* FindPort(std::string_view type, std::string_view name) {
    const int place = LastPlace(ops_.size() - 1, [&](const wire::Op& op) {
      return op.type() == type && (type == "feed" ? FirstOutput(op) : FirstInput(op)) == name;
    });
    return place >= 0 ? &ops_.Get(place) : nullptr;
  }

  // The variable that feeds read, or that fetches write.
  std::string Holder(const std::string& type) {
    for (const wire::Op& op : ops_) {
      if (op.type() == type) return type == "feed" ? FirstInput(op) : FirstOutput(op);
    }
    const auto kind =
        static_cast<int32_t>(type == "feed" ? VarKind::kFeedHolder : VarKind::kFetchHolder);
    if (taken_.insert(type).second) {
      wire::Variable& holder = *document_.top().add_variables();
      holder.set_name(type);
      holder.mutable_type()->set_kind(kind);
      holder.set_persistable(true);
    }
    if (document_.Variable(type).type().kind() != kind) {
      throw Error("the legacy format reserves the name " + Quote(type));
    }
    return type;
  }

  wire::Op Port(const std::string& type, const Point& point, size_t column) {
    wire::Op op;
    if (const wire::Op* const own = FindPort(type, point.name)) {
      op = *own;
    } else {
      op = type == "feed" ? MakeOp(type, Holder(type), point.name)
                          : MakeOp(type, point.name, Holder(type));
    }
    SetAttribute(op, "col", AttrValue::Int(static_cast<int32_t>(column)));
    return op;
  }

  // Paddle 2's `jit.load` takes its arguments by the order of the feeds, last first.
  std::vector<wire::Op> Feeds(bool keep_order) {
    std::vector<size_t> columns(inputs_.size());
    std::iota(columns.rbegin(), columns.rend(), 0);
    if (keep_order) {
      std::ranges::stable_sort(columns, {}, [&](size_t column) { return inputs_[column].after; });
    }
    std::vector<wire::Op> feeds;
    for (const size_t column : columns) feeds.push_back(Port("feed", inputs_[column], column));
    return feeds;
  }

  Document& document_;
  google::protobuf::RepeatedPtrField<wire::Op>& ops_;
  NameSet taken_;
  std::vector<Point> inputs_;
  std::vector<Point> outputs_;
};

}  // namespace

void Cut(Document& document, std::span<const CutPoint> inputs, std::span<const CutPoint> outputs,
         bool keep_feeds) {
  LegacyCutter(document, inputs, outputs).Run(keep_feeds);
}

}  // namespace pir::legacy
