// The header is in this file's folder, and in no other.
// options: --no-source-include
#include "defined_later.h" // error: defined_later.h
