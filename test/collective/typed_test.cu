// The collectives of one element type, from kernels. See typed.cmake.
#include "collective/device_forms.hpp"
#include "support/typed.hpp"

namespace test {
namespace {

#define EXPANDED(LIST, name) LIST(name, T)
#if TEST_TYPE_IS_BITWISE
#define FORMS EXPANDED(TEST_FORMS_OF_ANY_TYPE, TEST_TYPE) EXPANDED(TEST_BITWISE_FORMS, TEST_TYPE)
#else
#define FORMS EXPANDED(TEST_FORMS_OF_ANY_TYPE, TEST_TYPE)
#endif

#define TEST_FORM TEST_DEFINE_CALL
FORMS
#undef TEST_FORM
#define TEST_FORM TEST_ADD_FORMS

TEST_OF_TYPE(Collectives) {
  const Buffer<int> failed(1, Memory::kLocal);
  std::vector<Form> forms;
  FORMS
  for (const int seed : {0, 1})
    check_forms(forms, 2 * forms.size(), 2 * TEST_TYPE_INDEX + seed, 24'000);
  EXPECT_EQ(failed.front(), 0);
}

}  // namespace
}  // namespace test
