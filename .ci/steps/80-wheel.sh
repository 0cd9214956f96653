# The Python package: every way to install it, alone and beside Paddle.
tools/checks/wheel.sh
