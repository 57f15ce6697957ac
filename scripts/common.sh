# shellcheck shell=bash
# Shared by the scripts: installing what is missing, unpacking servers, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Vectorscan is Hyperscan for other processors. On amd64 it would conflict with Rspamd.
scan_library=libvectorscan-dev
[[ $(uname -m) == x86_64 ]] && scan_library=libhyperscan-dev

build_packages=(
  g++ cmake ninja-build ccache pkg-config python3 "$scan_library" libarchive-dev libboost-dev
  libcli11-dev libicu-dev libmilter-dev libpsl-dev libspdlog-dev libxxhash-dev libyaml-cpp-dev
  nlohmann-json3-dev libsystemd-dev prometheus-cpp-dev lowdown libhiredis-dev libssl-dev
  libsqlite3-dev libsodium-dev libkainjow-mustache-dev libc-ares-dev libopendkim-dev
  libpcre2-dev libcereal-dev
)
test_packages=(
  libgtest-dev libgmock-dev libgmime-3.0-dev libgumbo-dev python3-pytest python3-jsonschema
  python3-yaml bzip2 xz-utils zstd graphviz python3-dkim openssl systemd python3-prometheus-client
  chromium chromium-driver python3-selenium lintian man-db git strace iproute2
  libsasl2-modules python3-pytest-xdist python3-pytest-timeout libfaketime python3-spf
  python3-dnspython python3-nacl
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

# download_with_dependencies PACKAGE...: into the current folder, with all that they need and that
# the machine lacks.
download_with_dependencies() {
  local plan needed
  plan=$(apt-get install --simulate --no-install-recommends "$@") || return
  mapfile -t needed < <({ printf '%s\n' "$@" && awk '$1 == "Inst" {print $2}' <<<"$plan"; } | sort -u)
  apt-get -qq -o APT::Sandbox::User=root download "${needed[@]}"
}

# unpack_packages NAME PACKAGE...: into build/unpacked/NAME, for programs that must not be
# installed, such as an MTA.
unpack_packages() {
  local folder=$root/build/unpacked/$1 work package
  shift
  [[ -d $folder ]] && return
  echo "Unpacking a private copy of: $*" >&2
  mkdir -p "$(dirname "$folder")"
  work=$(mktemp -d "$folder.XXXXXX")
  (
    cd "$work" || exit
    download_with_dependencies "$@" 2>/dev/null ||
      { as_root apt-get update -qq && download_with_dependencies "$@"; }
  )
  for package in "$work"/*.deb; do dpkg -x "$package" "$work/files"; done
  mv "$work/files" "$folder"
  rm -rf "$work"
}

# use_unpacked FOLDER: lets the programs there find each other, and their libraries.
use_unpacked() {
  local libraries=("$1"/{,usr/}lib/*-linux-* "$1/usr/lib/postfix") IFS=:
  export PATH=$1/usr/sbin:$1/usr/bin:$PATH LD_LIBRARY_PATH="${libraries[*]}"
}

unpack_fleet_servers() { unpack_packages fleet redis-server redis-tools haproxy prometheus; }

unpack_old_filters() {
  unpack_packages spamassassin spamassassin
  unpack_packages postmap postfix postfix-pcre
}

# Debian's Python, which sees Debian's modules.
python_with_rig() { PYTHONPATH=$root/tests /usr/bin/python3 "$@"; }

# run_pytest [ARGUMENT...]. Most tests wait for a server much of the time, so each core takes two.
run_pytest() {
  /usr/bin/python3 -m pytest -q -rsfE -p no:cacheprovider -n $((2 * $(nproc))) --dist loadgroup "$@"
}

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

configure_with_tests() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  configure "$root/build" -DRIDDLE_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
}

build_everything() {
  configure_with_tests
  cmake --build "$root/build" --parallel "$(nproc)"
}
