# shellcheck shell=bash
# Shared by the scripts: installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Vectorscan is Hyperscan for other processors. On amd64 it would conflict with Rspamd.
scan_library=libvectorscan-dev
[[ $(uname -m) == x86_64 ]] && scan_library=libhyperscan-dev

build_packages=(
  g++ cmake ninja-build ccache pkg-config python3 "$scan_library" libarchive-dev libboost-dev
  libcli11-dev libicu-dev libmilter-dev libpsl-dev libspdlog-dev libxxhash-dev libyaml-cpp-dev
  nlohmann-json3-dev libsystemd-dev prometheus-cpp-dev lowdown libhiredis-dev libssl-dev
)
test_packages=(
  libgtest-dev libgmock-dev libgmime-3.0-dev libgumbo-dev python3-pytest python3-jsonschema
  python3-yaml bzip2 xz-utils zstd graphviz python3-dkim openssl systemd python3-prometheus-client
  chromium chromium-driver python3-selenium lintian man-db git strace iproute2
  libatomic1 libjemalloc2 liblzf1 liblua5.3-0 libopentracing-c-wrapper0
)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_missing PACKAGE...
install_missing() {
  local missing=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Make sure you have the equivalents of: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} == 0)) && return
  echo "Installing: ${missing[*]}" >&2
  as_root apt-get update -qq
  # --no-remove: nothing that the machine has, its MTA least of all, may give way.
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

# unpack_packages FOLDER PACKAGE...: for programs that must not be installed, such as an MTA.
unpack_packages() {
  local folder=$1 work package
  shift
  [[ -d $folder ]] && return
  echo "Unpacking a private copy of: $*" >&2
  mkdir -p "$(dirname "$folder")"
  work=$(mktemp -d "$folder.XXXXXX")
  (
    cd "$work" || exit
    download() { apt-get -qq -o APT::Sandbox::User=root download "$@"; }
    download "$@" 2>/dev/null || { as_root apt-get update -qq && download "$@"; }
  )
  for package in "$work"/*.deb; do dpkg -x "$package" "$work/files"; done
  mv "$work/files" "$folder"
  rm -rf "$work"
}

# Debian's Python, which sees Debian's modules.
python_with_rig() { PYTHONPATH=$root/tests /usr/bin/python3 "$@"; }

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=(-G Ninja)
  shift
  [[ -f $folder/CMakeCache.txt ]] && generator=()
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"
}

build_program() {
  install_missing "${build_packages[@]}"
  [[ -f $root/build/CMakeCache.txt ]] || configure "$root/build" -DRIDDLE_TESTS=OFF
  cmake --build "$root/build" --parallel "$(nproc)" --target riddle
}

# build_everything [CMAKE_BUILD_OPTION...]
build_everything() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  configure "$root/build" -DRIDDLE_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
  cmake --build "$root/build" --parallel "$(nproc)" "$@"
}
