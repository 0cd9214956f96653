// This process: its arguments, its standard streams, and requests to end it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace pir::os {

/// A program calls this first. It makes the standard streams carry bytes as they are, and returns
/// the arguments in UTF-8.
std::vector<std::string> StartProgram(int argc, char** argv);

enum class Stream : uint8_t { kOutput, kErrors };

/// Writes UTF-8 at once. A pipe that nobody reads any more ends the program quietly.
std::error_code Print(Stream stream, std::string_view text);
/// Whether it is shown to a person, by a terminal that knows escape sequences.
bool IsTerminal(Stream stream);

/// The program `name` in the running program's folder. Only its file name, to be looked up in PATH,
/// where the system does not tell that folder.
std::filesystem::path ProgramBeside(std::string_view name);

/// It differs in the child of a fork.
int64_t ProcessId();

/// Makes Ctrl-C and other requests to end wait until `work` has returned.
void WithoutInterruption(const std::function<void()>& work);

}  // namespace pir::os
