// For a file that is compiled once for each TYPENAME in TEST_TYPE, with its place in the list in
// TEST_TYPE_INDEX.
#pragma once

#include "names/types.h"
#include "support/pe.hpp"

#define PASTE(a, b, c) a##b##c
#define NAME(before, name, after) PASTE(before, name, after)
#define TYPED(before, after) NAME(before, TEST_TYPE, after)
#define TEST_IN(suite, name) TEST(suite, name)
#define TEST_OF_TYPE(name) TEST_IN(TYPED(Typed_, ), name)

namespace test {

#define ALIAS(name, Type) using type_##name##_t = Type;
TEST_RMA_TYPES(ALIAS)

using T = TYPED(type_, _t);

}  // namespace test
