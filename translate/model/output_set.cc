#include "translate/model/output_set.h"

#include <unistd.h>

#include <csignal>
#include <ranges>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::model {
namespace {

namespace fs = std::filesystem;

// Makes Ctrl-C wait, so that it cannot fall between two renames.
class DeferSignals {
 public:
  DeferSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  DeferSignals(const DeferSignals&) = delete;
  DeferSignals& operator=(const DeferSignals&) = delete;
  ~DeferSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_ = {};
};

}  // namespace

OutputFile& OutputSet::Add(const fs::path& path) { return entries_.emplace_back(path).file; }

void OutputSet::Commit() {
  const DeferSignals defer;
  struct Undo {
    fs::path path;
    fs::path earlier;  // Where the file that had the name waits; empty if there was none.
  };
  std::vector<Undo> undos;
  std::error_code error;
  try {
    for (Entry& entry : std::views::reverse(entries_)) {
      // The last step needs no way back, and a device or a pipe has none.
      const bool is_last = &entry == &entries_.front();
      if (!is_last && !fs::exists(entry.path, error)) {
        undos.push_back({entry.path, {}});
      } else if (!is_last && fs::is_regular_file(entry.path, error)) {
        const fs::path earlier =
            entry.path.parent_path() /
            fmt::format(".pirkit-{}-{}.old", getpid(), entry.file.descriptor());
        fs::rename(entry.path, earlier, error);
        if (error) throw Error("cannot replace: " + error.message(), {}, entry.path.string());
        undos.push_back({entry.path, earlier});
      }
      entry.file.Commit();
    }
  } catch (...) {
    for (const auto& [path, earlier] : undos) {
      earlier.empty() ? void(fs::remove(path, error)) : fs::rename(earlier, path, error);
    }
    throw;
  }
  for (const Undo& undo : undos) {
    if (!undo.earlier.empty()) fs::remove(undo.earlier, error);
  }
}

}  // namespace pir::model
