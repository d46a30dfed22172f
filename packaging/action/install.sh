#!/usr/bin/env bash
# The action's first step: installs the toolkit once in a job, and points the later steps at it.
set -euo pipefail

toolkit=${WASTECC_TOOLKIT:-}
if [[ -z $toolkit ]]; then
  case ${INPUT_PACKAGE:-} in
    *.whl)
      python3 -m pip install --quiet --no-index --target "$RUNNER_TEMP/wastecc" -- "$INPUT_PACKAGE"
      toolkit=$RUNNER_TEMP/wastecc/libexec/wastecc
      ;;
    *.deb)
      ((EUID == 0)) || as_root=sudo
      ${as_root:-} apt-get update -q
      ${as_root:-} apt-get install -qy --no-install-recommends "$(realpath -e -- "$INPUT_PACKAGE")"
      toolkit=/usr/lib/wastecc
      ;;
    '')
      toolkit=$RUNNER_TEMP/wastecc
      "$GITHUB_ACTION_PATH/dev" install "$toolkit"
      ;;
    *)
      echo "::error title=wastecc::the input 'package' must name a .whl or a .deb file"
      exit 1
      ;;
  esac
  echo "$toolkit/bin" >>"$GITHUB_PATH"
  printf '%s\n' {WASTECC_TOOLKIT,CUDA_HOME,CUDA_PATH}="$toolkit" \
    "CMAKE_TOOLCHAIN_FILE=$toolkit/share/wastecc/toolchain.cmake" >>"$GITHUB_ENV"
fi
echo "toolkit=$toolkit" >>"$GITHUB_OUTPUT"
