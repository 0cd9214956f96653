# Fails if a program needs a library that not every Linux or Windows has.
# Usage: cmake -DOBJDUMP=objdump -DPROGRAM=FILE -P self_contained.cmake
execute_process(COMMAND ${OBJDUMP} -p ${PROGRAM} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "(NEEDED|DLL Name:) +[^\n]+" libraries "${headers}")
if(NOT libraries)
  message(FATAL_ERROR "${OBJDUMP} lists no library of ${PROGRAM}")
endif()
list(FILTER libraries EXCLUDE REGEX " (lib(c|m|dl|pthread)\\.so|ld-linux)")
list(FILTER libraries EXCLUDE REGEX " (ADVAPI32|KERNEL32|SHELL32|msvcrt)\\.dll")
if(libraries)
  message(FATAL_ERROR "${PROGRAM} is not self-contained: ${libraries}")
endif()
