if(NOT PIRKIT_BENCHMARKS)
  return()
endif()
find_package(benchmark CONFIG REQUIRED)

pirkit_glob(sources *_bench.cc)
pirkit_executable(pirkit-bench ${sources} programs.cc)
target_link_libraries(pirkit-bench PRIVATE pirkit_model benchmark::benchmark_main)
target_compile_definitions(pirkit-bench PRIVATE PIRKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
