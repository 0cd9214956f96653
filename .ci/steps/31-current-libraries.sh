# The project builds without warnings with a current compiler and current libraries, and works.
bash tools/checks/current_libraries.sh
