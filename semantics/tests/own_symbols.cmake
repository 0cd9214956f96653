# Fails if OBJECT defines a function that another file could define too, so that the linker might
# give every caller the copy that needs AVX2. NM lists the symbols.
execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECT}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]* [TW] [^\n]*" functions "${listing}")
if(NOT listing MATCHES kAvx2)
  message(FATAL_ERROR "${OBJECT} does not hold the loops")
endif()
# Clang's helper for noexcept only calls std::terminate.
list(FILTER functions EXCLUDE REGEX "EigenAvx2|__clang_call_terminate")
if(functions)
  message(FATAL_ERROR "Compiled with AVX2, but not private to it: ${functions}")
endif()
