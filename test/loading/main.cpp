// Starts the job in one library and runs kernels in two others, the second loaded only after that.
#include <dlfcn.h>

#include <cstdio>
#include <initializer_list>

extern "C" int* start();
extern "C" void stop();
extern "C" bool early(int* word);

int main() {
  bool right = true;
  for (int job = 0; job < 2; ++job) {
    int* const word = start();
    for (int load = 0; load < 2; ++load) {
      void* const library = dlopen(LATE_LIBRARY, RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) return std::puts(dlerror()), 1;
      for (const char* name : {"late", "second_file"})
        right &= reinterpret_cast<decltype(&early)>(dlsym(library, name))(word);
      dlclose(library);
    }
    right &= early(word);
    stop();
  }
  std::puts(right ? "Every kernel saw the job." : "A kernel did not see the job.");
  return right ? 0 : 1;
}
