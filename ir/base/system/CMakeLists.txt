# All that pirkit asks of the operating system. The headers are the same for every system.
set(sources console.cc files.cc pages.cc process.cc)
list(TRANSFORM sources PREPEND ${pirkit_system}/)
pirkit_library(pirkit_system common.cc reals.cc ${sources})
target_link_libraries(pirkit_system PRIVATE absl::cleanup absl::strings Threads::Threads)

if(WIN32)
  add_library(pirkit_manifest OBJECT windows/program.rc)
  target_include_directories(pirkit_manifest PRIVATE ${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_sources(pirkit_system PRIVATE windows/utf8_paths.cc)
    target_link_options(pirkit_system INTERFACE LINKER:--wrap=mbrtowc,--undefined=__wrap_mbrtowc)
  endif()
endif()
