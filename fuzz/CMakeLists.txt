if(NOT PIRKIT_FUZZERS)
  return()
endif()

pirkit_glob(sources *.cc)
pirkit_executable(pirkit-fuzz ${sources})
target_link_libraries(pirkit-fuzz PRIVATE pirkit_conformance)
target_link_options(pirkit-fuzz PRIVATE -fsanitize=fuzzer)
