// Another path to the same header.
#pragma once

#include <pirkit/model/edit.h>
