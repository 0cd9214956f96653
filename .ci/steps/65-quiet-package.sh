# A project that can do without pirkit configures even if one of pirkit's libraries is missing.
cmake --install "$BIN/.." --prefix "$WORK/prefix" >/dev/null
cat >"$WORK/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(optional LANGUAGES CXX)
find_package(pirkit QUIET)
if(pirkit_FOUND AND TARGET pirkit::pirkit)
  message(STATUS "pirkit: found")
elseif(NOT pirkit_FOUND AND NOT TARGET pirkit::pirkit)
  message(STATUS "pirkit: missing")
endif()
END
configure() { cmake -S "$WORK" -B "$WORK/build" -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix" "$@"; }
configure | grep 'pirkit: found'
for library in absl fmt simdjson yaml-cpp Protobuf; do
  configure -U 'CMAKE_DISABLE_*' "-DCMAKE_DISABLE_FIND_PACKAGE_$library=ON" | grep 'pirkit: missing'
done
