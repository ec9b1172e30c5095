/* Another name for format.h, which is part of the core. */
#include "../format.h"
