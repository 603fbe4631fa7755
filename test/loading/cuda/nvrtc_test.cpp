// Compiles a kernel at run time, with no host header in reach, and loads it in each way there is.
#include <nvrtc.h>

#include "support/shareable.hpp"

namespace test {
namespace {

constexpr const char* kSource = R"(
#include <nvshmemx.h>
extern "C" __global__ void sums(int* words) {
  using Coord = nvshmemx::shape<int>;
  using Tile = nvshmemx::Tensor<int, nvshmemx::Layout<Coord, Coord>>;
  const Tile tile(words + 1, {{1}, {1}});
  words[0] = words[1] = nvshmem_my_pe() + 1;
  nvshmemx_int_sum_reduce_block(NVSHMEM_TEAM_WORLD, words, words, 1);
  nvshmemx_int_broadcast_block(NVSHMEM_TEAM_WORLD, words, words, 1, 0);
  nvshmemx::tile_sum_reduce_block<Tile, Tile, Coord, isomem::AUTO>(NVSHMEM_TEAM_WORLD, tile, tile, {0}, {1}, 0);
  nvshmemx::tile_collective_wait_block<isomem::AUTO>(NVSHMEM_TEAM_WORLD, 0);
  if (threadIdx.x == 0) nvshmem_int_atomic_add(words + 2, 5, (nvshmem_my_pe() + 1) % nvshmem_n_pes());
})";

std::string compiled(bool relocatable) {
  std::vector<const char*> options{"-std=c++17", "-arch=compute_80", INCLUDE_OPTIONS};
  if (relocatable) options.push_back("-rdc=true");
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, kSource, "sums.cu", 0, nullptr, nullptr);
  EXPECT_EQ(nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()),
            NVRTC_SUCCESS);
  const auto text = [program](auto get_size, auto get) {
    size_t size = 1;
    get_size(program, &size);
    std::string read(size, 0);
    get(program, read.data());
    return read;
  };
  EXPECT_STREQ(text(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(), "");
  std::string ptx = text(nvrtcGetPTXSize, nvrtcGetPTX);
  nvrtcDestroyProgram(&program);
  return ptx;
}

void expect_sums(CUfunction kernel) {
  const Buffer<int> words(3);
  int* pointer = words.data();
  void* arguments[] = {static_cast<void*>(&pointer)};
  settle();
  EXPECT_DRIVER(cuLaunchKernel, kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);
  settle();
  const int sum = pes() * (pes() + 1) / 2;
  EXPECT_EQ(words.read(), (std::vector<int>{sum, sum, 5}));
}

void expect_sums_from_module(const void* image) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  EXPECT_DRIVER(cuModuleLoadData, &module, image);
  EXPECT_EQ(nvshmemx_cumodule_init(module), 0);
  EXPECT_DRIVER(cuModuleGetFunction, &kernel, module, "sums");
  expect_sums(kernel);
  EXPECT_EQ(nvshmemx_cumodule_finalize(module), 0);
  EXPECT_DRIVER(cuModuleUnload, module);
}

TEST(Nvrtc, CompilesWithoutAWarning) {
  for (const bool relocatable : {false, true})
    EXPECT_NE(compiled(relocatable).find(".entry sums"), std::string::npos);
}

TEST(Loaded, AsAModule) { expect_sums_from_module(compiled(false).c_str()); }

TEST(Loaded, AfterLinkingWithTheDeviceLibrary) {
  std::string ptx = compiled(true);
  CUlinkState link = nullptr;
  void* image = nullptr;
  EXPECT_DRIVER(cuLinkCreate, 0, nullptr, nullptr, &link);
  EXPECT_DRIVER(cuLinkAddData, link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size(), "sums", 0, nullptr,
                nullptr);
  EXPECT_DRIVER(cuLinkAddFile, link, CU_JIT_INPUT_LIBRARY, DEVICE_LIBRARY, 0, nullptr, nullptr);
  EXPECT_DRIVER(cuLinkComplete, link, &image, nullptr);
  if (image != nullptr) expect_sums_from_module(image);
  EXPECT_DRIVER(cuLinkDestroy, link);
}

TEST(Loaded, AsALibraryThatOutlivesAJob) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  EXPECT_DRIVER(cuLibraryLoadData, &library, compiled(false).c_str(), nullptr, nullptr, 0, nullptr,
                nullptr, 0);
  EXPECT_EQ(nvshmemx_culibrary_init(library), 0);
  EXPECT_DRIVER(cuLibraryGetKernel, &kernel, library, "sums");
  expect_sums(reinterpret_cast<CUfunction>(kernel));
  nvshmem_finalize();
  nvshmem_init();
  expect_sums(reinterpret_cast<CUfunction>(kernel));
  EXPECT_EQ(nvshmemx_culibrary_finalize(library), 0);
  EXPECT_DRIVER(cuLibraryUnload, library);
  EXPECT_EQ(nvshmemx_culibrary_init(nullptr), NVSHMEMX_ERROR_INVALID_VALUE);
}

}  // namespace
}  // namespace test
