# A user's project, for the installed package.
cmake_minimum_required(VERSION 3.22)
project(library LANGUAGES CXX)

find_package(pirkit REQUIRED)

add_executable(library library.cc)
target_link_libraries(library PRIVATE pirkit::pirkit)
