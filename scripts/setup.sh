# shellcheck shell=bash
# What the scripts share. Sourcing it enters the repository root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

venv=build/venv
# NVIDIA's packages leave nvcc off the PATH.
export PATH=$PATH:/usr/local/cuda/bin

# packages_for SECTION prints that section of the package list.
packages_for() {
  awk -v wanted="[$1]" '/^\[/ { section = $1; next } /^[a-z]/ && section == wanted { print $1 }' \
    scripts/packages.txt
}

# install_packages SECTION installs the section's packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt: going on as if it had the [$1] packages of scripts/packages.txt." >&2
    return
  fi
  local missing sudo=()
  mapfile -t missing < <(packages_for "$1" | grep -vxFf <(
    dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
  ))
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Brings $venv up to date with the requirement list.
install_python_tools() {
  install_packages python
  cmp -s scripts/requirements.txt "$venv/requirements.txt" && return
  echo "Installing scripts/requirements.txt into $venv" >&2
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --requirement scripts/requirements.txt
  cp scripts/requirements.txt "$venv/requirements.txt"
}

# Prints where clang finds the C++ library of this system's GCC.
gcc_folder() {
  dirname "$("${CXX:-g++}" -print-libgcc-file-name)"
}

# configure [CMAKE_OPTION...] prepares build/. The options stay in force for later builds.
configure() {
  install_packages build
  if (($#)) || [[ ! -f build/build.ninja ]]; then
    cmake --preset default "$@"
  fi
}
