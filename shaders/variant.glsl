#include "shared.h"

layout(constant_id = 0) const uint variant = 0;

bool has(uint bit) { return (variant & bit) != 0; }
