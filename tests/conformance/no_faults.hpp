#pragma once

#include <string>

// Compared with, and not asked whether it is empty, a report shows in the failure.
inline const std::string no_faults;
