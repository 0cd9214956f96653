# What find_package(pirkit) reads. The libraries are static, so a user links their dependencies too.
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/pirkit-targets.cmake")
