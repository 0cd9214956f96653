# Loading shared libraries would be most of a short command's time. So on Linux the command takes
# the archives that lie beside them. pirkit's own libraries, and so its package, do not.

# Sets `variable` to the archives, or to nothing if one is missing: Abseil must be there only once,
# and protobuf may use it too. Debian has no archive of fmt or simdjson, so they stay shared.
function(pirkit_find_archives variable)
  set(archives "")
  foreach(library absl::hash protobuf::libprotobuf-lite yaml-cpp ZLIB::ZLIB)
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

if(PIRKIT_STATIC_COMMAND AND CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_SYSTEM_NAME STREQUAL Linux
    AND NOT PIRKIT_DEPENDENCIES_FROM_SOURCE)
  pirkit_find_archives(pirkit_archives)
endif()

# Links the other arguments, pirkit's libraries and the archives. The shared libraries still follow
# on the command line, and the linker drops each that has become needless.
function(pirkit_link_command target)
  if(NOT pirkit_archives)
    target_link_libraries(${target} PRIVATE ${ARGN})
    return()
  endif()
  get_property(libraries GLOBAL PROPERTY PIRKIT_LIBRARIES)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE
    -Wl,--start-group ${ARGN} ${libraries} ${pirkit_archives} -Wl,--end-group)
endfunction()
