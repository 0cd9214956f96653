#include "model/new_folders.h"

#include <system_error>
#include <tuple>

#include "ir/base/system/files.h"

namespace pir::model {
namespace {

namespace fs = std::filesystem;

}  // namespace

NewFolders::NewFolders(const fs::path& file) {
  std::error_code error;
  for (fs::path folder = file.parent_path();
       folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, error)) &&
       error == std::errc::no_such_file_or_directory;
       folder = folder.parent_path()) {
    made_.push_back(folder);
  }
  // If this fails, so does opening the file, which names the cause.
  if (!made_.empty()) fs::create_directories(made_[0], error);
}

NewFolders::~NewFolders() {
  for (const fs::path& folder : made_) std::ignore = os::RemoveEmptyFolder(folder);
}

}  // namespace pir::model
