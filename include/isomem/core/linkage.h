/* How the library's symbols are declared, in C and in C++. */
#pragma once

#define ISOMEM_EXPORT __attribute__((visibility("default")))

#ifdef __CUDACC_RTC__
/* NVRTC refuses host functions. These have no definition, so a kernel that calls one does not link.
 */
#define ISOMEM_C_API extern "C" __device__
#elif defined(__cplusplus)
#define ISOMEM_C_API extern "C" ISOMEM_EXPORT
#else
#define ISOMEM_C_API extern ISOMEM_EXPORT
#endif
