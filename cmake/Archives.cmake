# Loading shared libraries would be most of a short command's time. So on Linux the command takes
# the archives that lie beside them. pirkit's own libraries, and so its package, do not.
include(CheckSourceRuns)

# Sets `variable` to the archives of the other arguments, or to nothing if one is missing.
function(pirkit_find_archives variable)
  set(${variable} "" PARENT_SCOPE)
  set(archives "")
  foreach(library ${ARGN})
    if(NOT TARGET ${library})
      set(library ${library}::${library})
    endif()
    get_target_property(file ${library} LOCATION)
    string(REGEX REPLACE "\\.so[.0-9]*$" .a pattern ${file})
    string(REPLACE absl_hash "absl_*" pattern ${pattern})
    file(GLOB found ${pattern})
    if(NOT found)
      return()
    endif()
    list(APPEND archives ${found})
  endforeach()
  set(${variable} ${archives} PARENT_SCOPE)
endfunction()

# Debian has no archive of fmt or simdjson, but each is one source file. That is compiled if it has
# been downloaded, and is of the installed version. Sets LIBRARY_static to the archive, or to nothing.
function(pirkit_find_or_compile library package source)
  pirkit_find_archives(archive ${library})
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/from_source/Sources.cmake)
  pirkit_is_downloaded(${package} is_there)
  if(NOT archive AND is_there AND ${package}_path MATCHES "_${${library}_VERSION}[.+]")
    pirkit_unpack(${package})
    set(archive pirkit_${library})
    add_library(${archive} STATIC EXCLUDE_FROM_ALL ${${package}_source}/${source})
    set_target_properties(${archive} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${archive} PRIVATE ${library}::${library})
    target_compile_options(${archive} PRIVATE -w)
  endif()
  set(${library}_static ${archive} PARENT_SCOPE)
endfunction()

if(PIRKIT_STATIC_COMMAND AND CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_SYSTEM_NAME STREQUAL Linux
    AND NOT PIRKIT_DEPENDENCIES_FROM_SOURCE)
  # All or none: Abseil must be there only once, and protobuf may use it too.
  pirkit_find_archives(pirkit_archives absl::hash protobuf::libprotobuf-lite yaml-cpp ZLIB::ZLIB)
endif()
if(pirkit_archives AND NOT CMAKE_CROSSCOMPILING)
  pirkit_find_or_compile(fmt fmtlib src/format.cc)
  pirkit_find_or_compile(simdjson simdjson singleheader/simdjson.cpp)
  # Unlike -static, this keeps address randomisation. With a sanitizer, such a program does not run.
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  check_source_runs(CXX "int main() {}" PIRKIT_HAS_STATIC_PIE)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
endif()

# Links the other arguments, pirkit's libraries and the archives. The shared libraries still follow
# on the command line, and the linker drops each that has become needless.
function(pirkit_link_archives target)
  if(NOT pirkit_archives)
    target_link_libraries(${target} PRIVATE ${ARGN})
    return()
  endif()
  get_property(libraries GLOBAL PROPERTY PIRKIT_LIBRARIES)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE
    -Wl,--start-group ${ARGN} ${libraries} ${pirkit_archives} -Wl,--end-group)
endfunction()

# An executable of `sources` that links the other arguments, and needs no shared library at all if
# every archive is there.
function(pirkit_command name sources)
  if(NOT (fmt_static AND simdjson_static AND PIRKIT_HAS_STATIC_PIE))
    pirkit_executable(${name} ${sources})
    pirkit_link_archives(${name} ${ARGN})
    return()
  endif()
  add_library(${name}_objects OBJECT ${sources})
  pirkit_configure(${name}_objects)
  target_link_libraries(${name}_objects PRIVATE ${ARGN})
  add_executable(${name} $<TARGET_OBJECTS:${name}_objects>)
  get_property(libraries GLOBAL PROPERTY PIRKIT_LIBRARIES)
  # By their files, since a target would bring its shared libraries along.
  set(files "")
  foreach(library ${ARGN} ${libraries} ${fmt_static} ${simdjson_static} ${pirkit_archives})
    if(TARGET ${library})
      add_dependencies(${name} ${library})
      set(library $<TARGET_FILE:${library}>)
    endif()
    list(APPEND files ${library})
  endforeach()
  target_link_libraries(${name} PRIVATE
    -static-pie -Wl,--start-group ${files} -Wl,--end-group Threads::Threads)
endfunction()
