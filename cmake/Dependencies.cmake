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

# Debian's package for libzip names programs that it does not install, so it cannot be loaded.
if(NOT TARGET pirkit::zip)
  find_path(PIRKIT_ZIP_INCLUDE_DIR zip.h)
  find_library(PIRKIT_ZIP_LIBRARY zip)
  if(PIRKIT_ZIP_INCLUDE_DIR AND PIRKIT_ZIP_LIBRARY)
    add_library(pirkit::zip UNKNOWN IMPORTED)
    set_target_properties(pirkit::zip PROPERTIES IMPORTED_LOCATION ${PIRKIT_ZIP_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${PIRKIT_ZIP_INCLUDE_DIR})
  else()
    pirkit_require(libzip CONFIG)  # It says what is missing.
    add_library(pirkit::zip INTERFACE IMPORTED)
    target_link_libraries(pirkit::zip INTERFACE libzip::zip)
  endif()
endif()
