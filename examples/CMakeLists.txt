# Builds the consumer here too, so that the example in docs/cpp.md is compiled and run by a test.
if(NOT BUILD_TESTING)
  return()
endif()
pirkit_executable(consumer consumer/main.cc)
target_link_libraries(consumer PRIVATE pirkit::pirkit)
