#!/usr/bin/env bash
# Usage: headers.sh C_COMPILER OPTION...
# The headers compile without a warning as C and as C++, under each of their spellings, and the result
# links and runs.
set -euo pipefail
command -v "$1" >/dev/null || { echo "Skipped: there is no $1." && exit 77; }
compile=("$1" -Wall -Wextra -Werror)
options=("${@:2}")
source=$(dirname "$0")/host.c
program=$(mktemp)
trap 'rm -f "$program"' EXIT

for language in "c -std=c99" "c++ -std=c++11" "c++ -std=c++20"; do
  for header in nvshmem.h nvshmemx.h; do
    # shellcheck disable=SC2086
    "${compile[@]}" -include $header -x $language "$source" -x none "${options[@]}" -lstdc++ -o "$program"
    "$program"
  done
done
for header in nvshmem_host.h host/nvshmem_api.h host/nvshmemx_api.h device_host/nvshmem_common.cuh; do
  "${compile[@]}" -include $header "$source" "${options[@]}" -o "$program"
done
echo 'nvshmemx_init_attr_t attr; int main(void) { return NVSHMEM_VENDOR_VERSION != 30500; }' |
  "${compile[@]}" -include device_host/nvshmem_types.h -include non_abi/nvshmem_version.h -x c - \
    -x none "${options[@]}" -o "$program"
"$program"
