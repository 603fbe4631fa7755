/* The symmetric heap, and the program's own buffers. */
#pragma once

#include "nvshmem/stamp.h"
#ifdef ISOMEM_HAS_DEVICE_CODE
#include "isomem/device/team.hpp"
#endif

ISOMEM_C_API void* nvshmem_malloc(size_t size);
ISOMEM_C_API void* nvshmem_calloc(size_t count, size_t size);
ISOMEM_C_API void* nvshmem_align(size_t alignment, size_t size);
ISOMEM_C_API void nvshmem_free(void* pointer);

ISOMEM_C_API int nvshmemx_buffer_register(void* addr, size_t length);
ISOMEM_C_API int nvshmemx_buffer_unregister(void* addr);
ISOMEM_C_API void nvshmemx_buffer_unregister_all(void);
ISOMEM_C_API void* nvshmemx_buffer_register_symmetric(void* buf, size_t size, int flags);
ISOMEM_C_API int nvshmemx_buffer_unregister_symmetric(void* symmetric_addr, size_t size);

ISOMEM_BOTH(void*, nvshmem_ptr, (const void* pointer, int pe), (pointer, pe),
            isomem::device::peer_pointer(pointer, pe))
ISOMEM_BOTH(void*, nvshmemx_mc_ptr, (nvshmem_team_t team, const void* pointer), (team, pointer),
            isomem::device::multicast_pointer(team, pointer))
