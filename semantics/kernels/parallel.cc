#include "semantics/kernels/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include <unsupported/Eigen/CXX11/ThreadPool>

#include "ir/base/system/console.h"

namespace pir::semantics {
namespace {

// Less work than this is done sooner than another thread wakes.
constexpr double kLeastShare = 1 << 15;

thread_local bool is_sharing = false;

// Each thread that runs programs has helpers of its own, until it ends.
class Helpers {
 public:
  Helpers() = default;
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers() { ForgetIfForked(); }

  Eigen::ThreadPool& AtLeast(int count) {
    ForgetIfForked();
    if (!pool_ || pool_->NumThreads() < count) pool_ = std::make_unique<Eigen::ThreadPool>(count);
    process_ = os::ProcessId();
    return *pool_;
  }

 private:
  // The child of a fork has none of the threads, and would wait for them for ever.
  void ForgetIfForked() {
    if (process_ != os::ProcessId()) std::ignore = pool_.release();
  }

  std::unique_ptr<Eigen::ThreadPool> pool_;
  int64_t process_ = 0;
};

// A helper that comes late finds no part left, so nobody waits for one that has not started.
struct Job {
  absl::FunctionRef<void(int64_t, int64_t)> work;
  int64_t count;
  int64_t parts;
  std::atomic<int64_t> taken = 0;
  std::atomic<int64_t> finished = 0;
  std::once_flag failed = {};
  std::exception_ptr error = {};

  int64_t Start(int64_t part) const {
    return (part * (count / parts)) + std::min(part, count % parts);
  }

  void Help() {
    is_sharing = true;
    for (int64_t part = taken++; part < parts; part = taken++) {
      try {
        work(Start(part), Start(part + 1));
      } catch (...) {
        std::call_once(failed, [&] { error = std::current_exception(); });
      }
      ++finished;
    }
    is_sharing = false;
  }
};

}  // namespace

void InParallel(const Machine& machine, int64_t count, int64_t cost,
                absl::FunctionRef<void(int64_t, int64_t)> work) {
  if (count <= 0) return;
  const double worthwhile = static_cast<double>(count) * static_cast<double>(cost) / kLeastShare;
  const int64_t parts =
      std::min(count, static_cast<int64_t>(std::min<double>(worthwhile, machine.threads)));
  if (parts <= 1 || is_sharing) return work(0, count);

  thread_local Helpers helpers;
  Eigen::ThreadPool& pool = helpers.AtLeast(static_cast<int>(parts) - 1);
  const std::shared_ptr<Job> job(new Job{work, count, parts});
  for (int64_t i = 1; i < parts; ++i) pool.Schedule([job] { job->Help(); });
  job->Help();
  while (job->finished < parts) std::this_thread::yield();
  if (job->error) std::rethrow_exception(job->error);
}

}  // namespace pir::semantics
