#!/usr/bin/env bash
# Runs the main job from an outside project that fetches isomem from a git URL and builds it, with
# none of the packages that only the tests need.
source "$(dirname "$0")/common.sh"

run_job 1 true
((skipped == 0)) || exit $skipped

mkdir repository
cp -r "$source_dir"/{CMakeLists.txt,cmake,include,src} repository
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@localhost commit --quiet -m "The working tree"

build_outside fetch tile_allreduce.cu -DURL="file://$work/repository" -DISOMEM_BACKEND="$backend" \
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON
run_main_job fetch/program
