# What differs between the systems that pirkit is built for.

# The folder of ir/base/system that is compiled.
if(WIN32)
  set(pirkit_system windows)
else()
  set(pirkit_system posix)
endif()

# Every processor must compute, and so write, what x86-64 does.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" OR CMAKE_OSX_ARCHITECTURES MATCHES arm)
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()

if(MINGW)
  enable_language(RC)
  # No DLL of MinGW is needed, and every thread has the stack that Linux gives, as the limits assume.
  add_link_options(-static LINKER:--stack,8388608 $<$<CONFIG:Release>:-s>)
elseif(PIRKIT_DEPENDENCIES_FROM_SOURCE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

# Tests start programs by name from this folder. In a cross build it has a script for each, which
# starts the emulator.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(pirkit_test_bin ${PROJECT_BINARY_DIR}/emulated)
else()
  set(pirkit_test_bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

# The script runs a link to the program. So a program that looks for another beside itself finds one
# that it can start: NAME under QEMU, and NAME.exe under Wine. Under QEMU it also goes by the
# script's name, so that a command which it prints can be run.
function(pirkit_emulate target)
  if(NOT CMAKE_CROSSCOMPILING_EMULATOR OR NOT BUILD_TESTING)
    return()
  endif()
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  set(script ${pirkit_test_bin}/${target})
  file(GENERATE OUTPUT ${script}
    CONTENT "#!/bin/sh\nQEMU_ARGV0=$0 exec '${emulator}' '${script}.exe' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_hardlink $<TARGET_FILE:${target}> ${script}.exe)
endfunction()
