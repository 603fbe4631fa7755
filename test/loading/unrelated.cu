// The last file of that library. It knows nothing of isomem.
#ifdef __CUDACC__
__global__ void unrelated(int* word) { *word = 0; }
#endif
