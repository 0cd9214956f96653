# The libraries that pirkit links. The installed package includes this file too: there a missing
# library ends the file, and makes pirkit itself not found.
include(CMakeFindDependencyMacro)
macro(pirkit_require)
  if(pirkit_is_package)
    find_dependency(${ARGV})
  else()
    find_package(${ARGV} REQUIRED)
  endif()
endmacro()

pirkit_require(Threads)
pirkit_require(ZLIB)
pirkit_require(absl CONFIG)
pirkit_require(fmt CONFIG)
pirkit_require(simdjson CONFIG)

pirkit_require(yaml-cpp CONFIG)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Before 0.8 the target had no namespace.
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()

# Only protobuf's own package knows the Abseil libraries that current versions need.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  pirkit_require(Protobuf MODULE)
endif()
