cmake_minimum_required(VERSION 3.25)
project(isomem VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Symmetric memory for GPU clusters, with NVSHMEM's interface")

option(ISOMEM_BUILD_TESTS "Build the tests, examples and benchmarks too" ${PROJECT_IS_TOP_LEVEL})
option(ISOMEM_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where NVSHMEM's users look, on every distribution")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/backend.cmake)

add_subdirectory(src)
include(cmake/install.cmake)
include(cmake/nvshmem.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

if(ISOMEM_BUILD_TESTS)
  find_package(CLI11 REQUIRED)
  enable_testing()
  add_subdirectory(examples)

  set(ISOMEM_TEST_ARCHITECTURES "$ENV{ISOMEM_TEST_ARCHITECTURES}" CACHE STRING
    "GPUs to compile the benchmarks and tests for, if fewer than the library")
  if(ISOMEM_TEST_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${ISOMEM_TEST_ARCHITECTURES})
  endif()
  add_subdirectory(perftest)
  add_subdirectory(test)
endif()
