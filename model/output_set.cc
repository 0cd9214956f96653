#include "model/output_set.h"

#include <random>
#include <ranges>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/system/console.h"
#include "model/files.h"

namespace pir::model {
namespace {

namespace fs = std::filesystem;

// One file on its way to its name.
struct Replacement {
  OutputFile* file;
  fs::path fresh;    // Where the new file waits.
  fs::path earlier;  // Where the one that had the name waits.
  bool has_earlier = false;
  bool is_done = false;

  // A second name keeps the earlier file under its own as well. Without links it moves.
  void KeepEarlier() {
    const fs::path& target = file->target();
    if (!StampOf(target)) return;
    if (os::Link(target, earlier)) file->Check(os::Rename(target, earlier));
    has_earlier = true;
  }

  void Finish() {
    file->Check(os::Rename(fresh, file->target()));
    is_done = true;
  }

  // The new file goes back first, so that the stand-in's advice holds at every moment.
  bool Undo() const {
    if (is_done && os::Rename(file->target(), fresh)) return false;
    return !has_earlier || !os::Rename(earlier, file->target());
  }
};

class Transaction {
 public:
  Transaction(std::deque<OutputFile>& files, const os::FolderLock& lock)
      : lock_(lock),
        prefix_(fmt::format(".pirkit-{:x}-",
                            std::hash<std::string>()(files[0].target().filename().string()))),
        token_(fmt::format("{}{:08x}", prefix_, std::random_device()())) {
    for (OutputFile& file : files) {
      if (file.is_stream()) {
        file.Commit();
      } else {
        const std::string number = std::to_string(steps_.size());
        steps_.push_back({&file, Beside(file, number + ".new"), Beside(file, number + ".old")});
      }
    }
    has_program_ = !files[0].is_stream();
  }

  void Run() {
    try {
      for (const Replacement& step : steps_) step.file->CommitAs(step.fresh);
      if (has_program_ && steps_.size() > 1) PlaceStandIn();
      for (Replacement& step : std::views::reverse(steps_)) {
        const bool is_last = &step == steps_.data();
        if (is_last) lock_.Flush();
        if (!is_last) step.KeepEarlier();
        step.Finish();
      }
    } catch (...) {
      if (Undo()) Sweep(token_);
      throw;
    }
    lock_.Flush();
    Sweep(prefix_);
  }

 private:
  fs::path Beside(const OutputFile& file, std::string_view suffix) const {
    return file.target().parent_path() / fmt::format("{}-{}", token_, suffix);
  }

  void PlaceStandIn() {
    Replacement& program = steps_[0];
    const auto shown = [folder =
                            os::RealPath(FolderOf(program.file->target()))](const fs::path& file) {
      return os::RealPath(file).lexically_proximate(folder).string();
    };
    std::string text(kUnfinishedSave);
    text +=
        "The new files are complete. To finish, rename those that are still there, in this "
        "order:\n";
    for (const Replacement& step : std::views::reverse(steps_)) {
      text += fmt::format("  {} -> {}\n", shown(step.fresh), shown(step.file->target()));
    }
    OutputFile stand_in(program.file->path());
    stand_in.Write(text);
    stand_in.Flush();
    const fs::path name = Beside(stand_in, "stand-in");
    stand_in.CommitAs(name);
    lock_.Flush();
    program.KeepEarlier();
    stand_in.Check(os::Rename(name, stand_in.target()));
    has_stand_in_ = true;
    lock_.Flush();
  }

  // If this fails too, the stand-in and all that it names stay.
  bool Undo() const {
    for (size_t i = 1; i < steps_.size(); ++i) {
      if (!steps_[i].Undo()) return false;
    }
    lock_.Flush();
    if (has_stand_in_ && !steps_[0].has_earlier) return !os::Remove(steps_[0].file->target());
    return steps_.empty() || steps_[0].Undo();
  }

  // After success this also takes what an earlier save of the same program left when it died.
  void Sweep(std::string_view prefix) const {
    std::set<fs::path> folders;
    for (const Replacement& step : steps_) folders.insert(FolderOf(step.fresh));
    for (const fs::path& folder : folders) {
      for (const fs::path& entry : EntriesOf(folder)) {
        if (entry.filename().string().starts_with(prefix)) std::ignore = os::Remove(entry);
      }
    }
  }

  const os::FolderLock& lock_;
  std::string prefix_;  // Of the passing names of every save of this program.
  std::string token_;   // Of those of this one.
  std::vector<Replacement> steps_;
  bool has_program_ = false;
  bool has_stand_in_ = false;
};

}  // namespace

OutputFile& OutputSet::Add(const fs::path& path) { return files_.emplace_back(path); }

void OutputSet::Commit(const fs::path& weights, const std::function<void()>& recheck) {
  std::vector<fs::path> folders = {FolderOf(weights), FolderOf(os::FollowLinks(weights))};
  // Flushing takes longest, so no other process waits for that.
  for (OutputFile& file : files_) {
    file.Flush();
    if (!file.is_stream()) folders.push_back(FolderOf(file.target()));
  }
  const os::FolderLock lock(folders, os::FolderLock::Use::kWriting);
  const size_t flushed = files_.size();
  recheck();
  for (size_t i = flushed; i < files_.size(); ++i) files_[i].Flush();
  // Ctrl-C must not fall between two renames.
  os::WithoutInterruption([&] { Transaction(files_, lock).Run(); });
}

}  // namespace pir::model
