# Device code that does not come with the executable: shared libraries, and NVRTC.

function(isomem_add_test_library name type)
  add_library(${name} ${type} ${ARGN})
  target_link_libraries(${name} PRIVATE isomem::isomem $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
  isomem_configure_target(${name})
endfunction()

isomem_add_test_library(starter SHARED starter.cpp)
target_compile_definitions(starter PRIVATE NVSHMEM_HOSTLIB_ONLY)

set(relocatable OFF)
if(ISOMEM_BACKEND_CUDA)
  list(APPEND relocatable ON)
endif()
foreach(rdc IN LISTS relocatable)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ${rdc})
  isomem_add_test_library(early_${rdc} SHARED kernel.cu)
  target_compile_definitions(early_${rdc} PRIVATE ENTRY=early)
  isomem_add_test_library(late_${rdc} MODULE kernel.cu second.cu unrelated.cu)
  target_compile_definitions(late_${rdc} PRIVATE ENTRY=late)

  add_executable(libraries_${rdc} main.cpp)
  target_link_libraries(libraries_${rdc} PRIVATE starter early_${rdc} ${CMAKE_DL_LIBS})
  target_compile_definitions(libraries_${rdc} PRIVATE LATE_LIBRARY="$<TARGET_FILE:late_${rdc}>")
  add_dependencies(libraries_${rdc} late_${rdc})
  isomem_configure_target(libraries_${rdc})
  isomem_add_job(libraries.rdc_${rdc} 2 libraries_${rdc})
endforeach()

if(ISOMEM_BACKEND_CUDA)
  set(includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
    ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_TARGET_DIR}/include/cccl)
  list(JOIN includes "\",\"-I" includes)
  add_library(nvrtc_objects OBJECT cuda/nvrtc_test.cpp)
  target_link_libraries(nvrtc_objects PUBLIC isomem::isomem CUDA::nvrtc CUDA::cudart_static GTest::gtest)
  target_compile_definitions(nvrtc_objects PRIVATE INCLUDE_OPTIONS="-I${includes}"
    DEVICE_LIBRARY="${PROJECT_BINARY_DIR}/nvshmem/libnvshmem_device.a")
  isomem_configure_target(nvrtc_objects)

  add_executable(nvrtc_compile_tests)
  target_link_libraries(nvrtc_compile_tests PRIVATE nvrtc_objects GTest::gtest_main)
  isomem_add_test(nvrtc.compile COMMAND nvrtc_compile_tests --gtest_filter=Nvrtc.*)
  add_executable(nvrtc_tests)
  target_link_libraries(nvrtc_tests PRIVATE nvrtc_objects pe_main)
  isomem_add_job(nvrtc.run 2 nvrtc_tests GTEST_FILTER=Loaded.*)
endif()
