# All that pirkit asks of the operating system. The headers are the same for every system.
pirkit_glob(sources ${pirkit_system}/*.cc)
pirkit_library(pirkit_system common.cc reals.cc ${sources})
target_link_libraries(pirkit_system PRIVATE absl::cleanup absl::strings Threads::Threads)

if(WIN32)
  add_library(pirkit_manifest OBJECT windows/program.rc)
  target_include_directories(pirkit_manifest PRIVATE ${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # windows/utf8_paths.cc says why.
    target_link_options(pirkit_system INTERFACE LINKER:--wrap=mbrtowc,--undefined=__wrap_mbrtowc)
  endif()
endif()
