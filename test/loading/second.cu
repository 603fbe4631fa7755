// A second file of that library.
#undef ENTRY
#define ENTRY second_file
#include "kernel.cu"  // NOLINT(bugprone-suspicious-include)
