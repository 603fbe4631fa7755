/* The interface's records, with NVSHMEM's names, fields and sizes. */
#pragma once

#include "isomem/core/constants.h"
#include "isomem/core/integers.h"
#include "isomem/platform/types.h"

#define ISOMEM_RECORD_VERSION(type) ((1 << 16) + (int)sizeof(type))

typedef struct {
  int version;
  char internal[124];
} nvshmemx_uniqueid_t;

typedef struct {
  int version;
  nvshmemx_uniqueid_t* id;
  int myrank;
  int nranks;
} nvshmemx_uniqueid_args_t;

typedef struct {
  int version;
  nvshmemx_uniqueid_args_t uid_args;
  int cuda_device_id;
  char padding[92];
} nvshmemx_init_args_t;

typedef struct {
  int version;
  void* mpi_comm;
  nvshmemx_init_args_t args;
} nvshmemx_init_attr_t;

typedef uint64_t nvshmemx_team_uniqueid_t;

typedef struct {
  int version;
  int num_contexts;
  nvshmemx_team_uniqueid_t uniqueid;
  char padding[48];
} nvshmem_team_config_t;

#define NVSHMEM_TEAM_CONFIG_MASK_NUM_CONTEXTS 1
#define NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID 2

#define NVSHMEMX_UNIQUEID_INITIALIZER {ISOMEM_RECORD_VERSION(nvshmemx_uniqueid_t), {0}}
#define NVSHMEMX_UNIQUEID_ARGS_INITIALIZER \
  {ISOMEM_RECORD_VERSION(nvshmemx_uniqueid_args_t), NULL, -1, -1}
#define NVSHMEMX_INIT_ARGS_INITIALIZER \
  {ISOMEM_RECORD_VERSION(nvshmemx_init_args_t), NVSHMEMX_UNIQUEID_ARGS_INITIALIZER, -1, {0}}
#define NVSHMEMX_INIT_ATTR_INITIALIZER \
  {ISOMEM_RECORD_VERSION(nvshmemx_init_attr_t), NULL, NVSHMEMX_INIT_ARGS_INITIALIZER}
#define NVSHMEM_TEAM_CONFIG_INITIALIZER \
  {ISOMEM_RECORD_VERSION(nvshmem_team_config_t), -1, UINT64_MAX, {0}}
