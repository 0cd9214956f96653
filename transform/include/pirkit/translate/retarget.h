// Another path to the same header.
#pragma once

#include <pirkit/transform/retarget.h>
