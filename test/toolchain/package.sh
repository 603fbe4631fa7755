#!/usr/bin/env bash
# Makes the Debian package and the tarball, and runs the main job from an outside project with them.
source "$(dirname "$0")/common.sh"

command -v dpkg-shlibdeps >/dev/null || { echo "Skipped: Debian's tools are missing." && exit 77; }

cpack --config "$build_dir/CPackConfig.cmake" -B packages
dpkg-deb --field packages/*.deb Depends | grep libc6
dpkg-deb --extract packages/*.deb deb
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components 1
diff -r deb/opt/isomem tarball

build_outside isomem tile_allreduce.cu -DCMAKE_PREFIX_PATH="$work/deb/opt/isomem"
run_main_job isomem/program
exit $skipped
