# What find_package(pirkit) reads. The libraries are static, so a user links their dependencies too.
set(pirkit_is_package TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
unset(pirkit_is_package)
if(DEFINED pirkit_FOUND AND NOT pirkit_FOUND)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/pirkit-targets.cmake")
