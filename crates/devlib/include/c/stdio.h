#pragma once
#include <stddef.h>

#define EOF (-1)
