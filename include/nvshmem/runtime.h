/* Start, stop and queries. */
#pragma once

#include "nvshmem/stamp.h"
#ifdef ISOMEM_HAS_DEVICE_CODE
#include "isomem/device/symmetric.hpp"
#include "nvshmem/version_queries.hpp"
#endif

ISOMEM_C_API void nvshmem_init(void);
ISOMEM_C_API int nvshmem_init_thread(int requested, int* provided);
ISOMEM_C_API int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t* attr);
ISOMEM_C_API int nvshmemx_set_attr_mpi_comm_args(void* mpi_comm, nvshmemx_init_attr_t* attr);
ISOMEM_C_API int nvshmemx_get_uniqueid(nvshmemx_uniqueid_t* uniqueid);
ISOMEM_C_API int nvshmemx_set_attr_uniqueid_args(int myrank, int nranks,
                                                 const nvshmemx_uniqueid_t* uniqueid,
                                                 nvshmemx_init_attr_t* attr);
ISOMEM_C_API void nvshmem_finalize(void);
ISOMEM_C_API int nvshmemx_hostlib_init_attr(unsigned flags, nvshmemx_init_attr_t* attr);
ISOMEM_C_API void nvshmemx_hostlib_finalize(void);
ISOMEM_C_API int nvshmemx_init_status(void);
ISOMEM_C_API void nvshmem_query_thread(int* provided);
ISOMEM_C_API const char* nvshmemx_status_string(int status);

#ifdef ISOMEM_HAS_HOST_CODE
/* 1 once an allocation has found the library unusable. */
ISOMEM_C_API long nvshmem_error;
#endif

#ifdef ISOMEM_HAS_MODULES
ISOMEM_C_API int nvshmemx_cumodule_init(CUmodule module);
ISOMEM_C_API int nvshmemx_cumodule_finalize(CUmodule module);
ISOMEM_C_API int nvshmemx_culibrary_init(CUlibrary library);
ISOMEM_C_API int nvshmemx_culibrary_finalize(CUlibrary library);
#endif

ISOMEM_BOTH(int, nvshmem_my_pe, (void), (), isomem::device::my_pe())
ISOMEM_BOTH(int, nvshmem_n_pes, (void), (), isomem::device::pe_count())
ISOMEM_BOTH(void, nvshmem_global_exit, (int status), (status),
            isomem::device::fail("global exit", isomem::FaultKind::kGlobalExit, status))

ISOMEM_BOTH(void, nvshmem_info_get_version, (int* major, int* minor), (major, minor),
            isomem::openshmem_version(major, minor))
ISOMEM_BOTH(void, nvshmem_info_get_name, (char* name), (name), isomem::vendor_name(name))
ISOMEM_BOTH(void, nvshmemx_vendor_get_version_info, (int* major, int* minor, int* patch),
            (major, minor, patch), isomem::vendor_version(major, minor, patch))
