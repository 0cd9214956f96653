#include "translate/repair/repair.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "ir/base/hash.h"
#include "ir/base/strings.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

struct Catalogue {
  Catalogue() {
    for (const auto family :
         {RenameUpgrades, ShapeUpgrades, ImageUpgrades, DetectionUpgrades, LossUpgrades,
          DataNormUpgrades, SequenceUpgrades, TrainingUpgrades, AttributeCorrections,
          SizeCorrections, ShapeCorrections, TypeCorrections, ArrayCorrections}) {
      for (const Repair& rewrite : family()) {
        for (const std::string_view type : Split(rewrite.info.types, " ")) {
          by_type[type].push_back(infos.size());
        }
        infos.push_back(rewrite.info);
        repairs.push_back(&rewrite);
      }
    }
  }

  std::span<const size_t> For(std::string_view type) const {
    const auto found = by_type.find(type);
    if (found == by_type.end()) return {};
    return found->second;
  }

  std::vector<Info> infos;
  std::vector<const Repair*> repairs;
  TextMap<absl::InlinedVector<size_t, 2>> by_type;
};

const Catalogue& TheCatalogue() {
  static const Catalogue catalogue;
  return catalogue;
}

class Driver {
 public:
  Driver(legacy::Program& program, const TranslateOptions& options)
      : workspace_(program, options),
        like_paddle_(options.like_paddle),
        tallies_(catalogue_.infos.size()) {}

  void Run() {
    SideTable<legacy::Block>& blocks = workspace_.program().blocks;
    for (size_t block = 0; block < blocks.size(); ++block) {
      for (Op& op : blocks[block].ops) {
        const std::string_view type = op.type;
        try {
          std::vector<Op> instead;
          if (Visit(block, op, 0, instead)) workspace_.Replace(op, std::move(instead));
        } catch (const Error& error) {
          throw Error(fmt::format("{}: {}", Quote(type), error.diagnostics()[0].message),
                      op.location);
        }
      }
    }
    workspace_.Commit();
  }

  void Report(std::vector<Diagnostic>& notes) const {
    for (size_t i = 0; i < tallies_.size(); ++i) {
      const auto [count, first] = tallies_[i];
      if (count == 0) continue;
      const Info& info = catalogue_.infos[i];
      notes.push_back(
          {.severity = Severity::kNote,
           .message = fmt::format("{} {} op{}: {}",
                                  info.level == Level::kUpgrade ? "upgraded" : "corrected", count,
                                  count == 1 ? "" : "s", info.description),
           .location = first,
           .rule = std::string(info.name)});
    }
  }

 private:
  struct Tally {
    size_t count = 0;
    Location first;
  };

  // Tries the repairs from number `next` on. If one replaces the op, appends what stands in its
  // place to `instead`. A rewrite's result meets only later repairs, so this ends.
  bool Visit(size_t block, Op& op, size_t next, std::vector<Op>& instead) {
    for (const size_t index : catalogue_.For(op.type)) {
      const Repair& rewrite = *catalogue_.repairs[index];
      if (index < next || (like_paddle_ && rewrite.info.level == Level::kCorrection)) continue;
      Editor editor(workspace_, block, op);
      if (!rewrite.apply(editor)) continue;
      if (tallies_[index].count++ == 0) tallies_[index].first = op.location;
      if (!editor.replaces()) return Visit(block, op, index + 1, instead);
      for (Op& emitted : editor.TakeEmitted()) {
        if (!Visit(block, emitted, index + 1, instead)) instead.push_back(std::move(emitted));
      }
      return true;
    }
    return false;
  }

  const Catalogue& catalogue_ = TheCatalogue();
  Workspace workspace_;
  bool like_paddle_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::span<const Info> All() { return TheCatalogue().infos; }

const Info* FindUpgrade(std::string_view type) {
  for (const size_t index : TheCatalogue().For(type)) {
    if (All()[index].level == Level::kUpgrade) return &All()[index];
  }
  return nullptr;
}

void Before(legacy::Program& program, const TranslateOptions& options,
            std::vector<Diagnostic>& notes) {
  Driver driver(program, options);
  driver.Run();
  driver.Report(notes);
}

}  // namespace pir::repair
