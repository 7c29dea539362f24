#!/usr/bin/env bash
# Shows that Limn installs and works for an ordinary user of a minimal Debian 12.
set -euo pipefail

usage() {
  cat <<USAGE
usage, as root: tests/fresh_root.sh FOLDER PACKAGE.deb [package|source]

Makes the system in FOLDER, unless it is there. Then takes one step, or both:
  package   install PACKAGE.deb, and use it
  source    clone the last commit, follow the README, install that build, and use it
USAGE
}

release=bookworm
user=tester
inbox=/srv/limn # What the host hands in.
build_seconds=7200

fail() {
  echo "fresh_root: $*" >&2
  exit 1
}

# Inside, as the user.

apt_get() { sudo env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" >/dev/null; }

# The command may take its time to become limn, which must then stay up.
check_window() {
  QT_QPA_PLATFORM=offscreen "$@" &
  local pid=$! deadline=$((SECONDS + build_seconds)) status=0
  until [[ $(cat "/proc/$pid/comm" 2>/dev/null) == limn ]]; do
    kill -0 "$pid" 2>/dev/null || fail "'$*' ended without a window"
    ((SECONDS < deadline)) || fail "'$*' took too long"
    sleep 1
  done
  sleep 5
  kill "$pid" 2>/dev/null || fail "the window of '$*' closed by itself"
  wait "$pid" || status=$?
  ((status == 0 || status == 128 + 15)) || fail "the window of '$*' ended with status $status"
  echo "ok: '$*' starts the window"
}

# Three dark upright lines on a grainy ground.
draw_lines() {
  awk 'BEGIN {
    print "P2 160 120 255"
    for (y = 0; y < 120; y++)
      for (x = 0; x < 160; x++)
        print int(190 - 120 * exp(-((x + 20) % 60 - 50) ^ 2 / 3) + 8 * rand())
  }'
}

check_main_job() {
  local limn=$1 proposals
  cd "$(mktemp -d)"
  draw_lines >lines.pgm
  cat >marks.geojson <<MARKS
{"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"kind": "edge"},
  "geometry": {"type": "LineString", "coordinates": [[30.5, 20], [30.5, 100]]}}]}
MARKS
  timeout 120 "$limn" propagate lines.pgm --marks marks.geojson -o edges.geojson
  proposals=$(grep -c '"proposed"' edges.geojson || true)
  ((proposals >= 2)) || fail "one line of three was marked, but $proposals curves were proposed"
  echo "ok: '$limn propagate' proposes $proposals curves"
  check_window "$limn" lines.pgm
}

step_package() {
  apt_get install --reinstall "$inbox/limn.deb"
  check_main_job limn
}

step_source() {
  # The package's dependencies would hide any that ./dev forgets to install.
  if dpkg-query -s limn &>/dev/null; then
    apt_get purge --autoremove limn
  fi
  apt_get install git
  local work
  work=$(mktemp -d)
  git clone -q "file://$inbox/limn.git" "$work/clone"
  cd "$work/clone"
  check_window ./dev run
  timeout "$build_seconds" ./dev test
  cmake --install build --prefix "$work/prefix" >/dev/null
  cd "$work"
  rm -rf clone
  check_main_job "$work/prefix/bin/limn"
}

# Outside, as root.

debian_mirror() {
  # shellcheck disable=SC2016 # The field is apt's to expand.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p
}

in_root() {
  chroot "$root" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 "$@"
}

make_root() {
  local mirror proxy=
  mirror=$(debian_mirror)
  [[ $mirror ]] || fail "apt knows no Debian mirror; run apt-get update"
  [[ -z $(ls -A "$root") ]] || fail "$root is neither empty nor a finished root"
  eval "$(apt-config shell proxy Acquire::http::Proxy)"
  proxy=${proxy:-${http_proxy:-}}
  env ${proxy:+"http_proxy=$proxy"} debootstrap --variant=minbase --include=sudo "$release" "$root" "$mirror" >/dev/null ||
    fail "debootstrap failed; see $root/debootstrap/debootstrap.log"
  [[ -z $proxy ]] || echo "Acquire::http::Proxy \"$proxy\";" >"$root/etc/apt/apt.conf.d/proxy.conf"
  in_root useradd --create-home --shell /bin/bash "$user"
  echo "$user ALL=(ALL) NOPASSWD: ALL" >"$root/etc/sudoers.d/$user"
  mkdir -p "$root$inbox"
}

hand_in() {
  case $1 in
    package) cp "$package" "$root$inbox/limn.deb" ;;
    source)
      rm -rf "$root$inbox/limn.git"
      git clone -q --bare --no-local --single-branch "$(dirname "$script")/.." "$root$inbox/limn.git"
      ;;
  esac
  cp "$script" "$root$inbox/fresh_root.sh"
  in_root chown -R "$user" "$inbox"
}

run_steps() {
  mkdir -p "$root"
  [[ -d $root$inbox ]] || make_root
  cp --remove-destination /etc/resolv.conf /etc/hosts "$root/etc/"
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  in_root apt-get update -qq
  for step; do
    echo "== $step"
    hand_in "$step"
    in_root runuser --login "$user" -c "LANG=C.UTF-8 bash $inbox/fresh_root.sh --inside $step"
  done
}

script=$(realpath "$0")
case ${1:-} in
  --inside)
    "step_$2"
    ;;
  --isolated)
    root=$(realpath -m "$2")
    package=$3
    run_steps "${@:4}"
    ;;
  *)
    if (($# < 2 || $# > 3)) || [[ ! ${3:-} =~ ^(package|source|)$ ]]; then
      usage >&2
      exit 2
    fi
    ((EUID == 0)) || fail "this needs root"
    [[ ${3:-} == source || -f $2 ]] || fail "$2 is not a file"
    read -ra steps <<<"${3:-package source}"
    # Mounts and processes end with these namespaces, even if the script is killed.
    exec unshare --mount --pid --fork --kill-child --mount-proc bash "$script" --isolated "$1" "$2" "${steps[@]}"
    ;;
esac
