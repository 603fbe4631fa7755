/* A host file, to be compiled behind one of the public headers. */
int main(void) {
  nvshmemx_init_attr_t attr = NVSHMEMX_INIT_ATTR_INITIALIZER;
  void (*volatile put)(int*, const int*, size_t, int) = nvshmem_int_put;
  return nvshmemx_init_status() + attr.args.cuda_device_id + 1 + (int)nvshmem_error + !put;
}
