# The installation works after it is moved: the programs, the suite and the CMake package.
bash tools/checks/install.sh
