# shellcheck shell=bash disable=SC2154 # root, builds and sources are the caller's
# Finds the build's tools and makes a build. ./kemudi and ./check source it.

say() { echo "$*" >&2; }
die() { say "kemudi: $*"; exit 1; }

can_install() { ((EUID == 0)) && command -v apt-get >/dev/null; }

# Installs Debian packages, quietly unless that fails.
install_packages() {
  local output
  say "Installing $*..."
  output=$({ apt-get update || true; } 2>&1 &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      -o DPkg::Lock::Timeout=120 "$@" 2>&1 </dev/null) && return
  tail -n 3 <<<"$output" >&2
  return 1
}

is_jdk() { [[ -x $1/bin/javac ]] && grep -qsE '^JAVA_VERSION="25[."]' "$1/release"; }

find_jdk() {
  local on_path home
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" "$builds"/*/jdk /usr/lib/jvm/*; do
    if is_jdk "$home"; then
      readlink -f "$home"
      return
    fi
  done
  return 1
}

# Exports JAVA_HOME as a JDK 25 and sees that Maven is there, installing them if it may.
find_build_tools() {
  JAVA_HOME=$(find_jdk) ||
    { can_install && install_packages openjdk-25-jdk-headless && JAVA_HOME=$(find_jdk); } ||
    die "No JDK 25 is in JAVA_HOME, on the PATH or under /usr/lib/jvm. Install your" \
      "distribution's (openjdk-25-jdk-headless), or unpack one from https://adoptium.net" \
      "into /usr/lib/jvm."
  export JAVA_HOME
  command -v mvn >/dev/null || { can_install && install_packages maven; } ||
    die "Maven is not installed. Install it (sudo apt-get install maven) and try again."
}

# What root builds in someone's checkout would block their next build, so it becomes theirs.
return_to_owner() {
  if ((EUID == 0)) && [[ ! -O $root ]]; then
    chown -hR --reference="$root" "$builds" "$root"/{*,examples/*}/target "$root"/app/dashboard/node_modules 2>/dev/null || true
  fi
}

compile() {
  local pipeline
  mvn -B -ntp -f "$root/pom.xml" -pl app -am -Prunnable -Dmaven.test.skip=true package 2>&1 </dev/null |
    tee "$builds/build.log" | sed -un 's/^\[INFO\] Building kemudi-\([a-z]*\) .*\(\[.*\]\)$/  \2 \1/p' >&2
  pipeline=("${PIPESTATUS[@]}")
  ((pipeline[0] == 0)) && return
  grep -m 12 '^\[ERROR\] .' "$builds/build.log" >&2 || tail -n 12 "$builds/build.log" >&2
  die "The build failed. Mend the error above; Maven's whole output is in $builds/build.log."
}

# SQLite and Netty would otherwise unpack their libraries into /tmp at every start.
unpack_native_libraries() (
  local cpu
  cpu=$(uname -m)
  mkdir "$1/native"
  cd "$1/native" || exit
  "$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 -xf ../kemudi.jar "org/sqlite/native/Linux/$cpu/" \
    "META-INF/native/libnetty_tcnative_linux_${cpu/aarch64/aarch_64}.so"
  find . -mindepth 2 -name '*.so' -exec mv -t . {} +
  rm -rf org META-INF
)

# Builds, unless another launcher does so while this one waits for the lock.
build_once() {
  local folder
  umask 022
  { mkdir -p "$builds" && [[ -w $builds ]]; } 2>/dev/null ||
    die "kemudi must be built, but $builds cannot be written. Run this as the folder's owner."
  trap return_to_owner EXIT
  exec 9<"$builds"
  flock -n 9 || { say "Waiting for another build to finish..." && flock 9; }
  is_current && return
  find_build_tools
  say "Building kemudi (the first time takes a few minutes)..."
  set +e
  compile
  set -e
  folder=$(mktemp -d "$builds/build-XXXXXX")
  chmod 755 "$folder"
  ln -s "$JAVA_HOME" "$folder/jdk"
  mv "$root/app/target/kemudi.jar" "$folder"
  unpack_native_libraries "$folder"
  [[ ${KEMUDI_AOT:-on} == off ]] || train "$folder" "$builds/training.log"
  printf '%s\n%s\n' "$sources" "$(<"$JAVA_HOME/release")" >"$folder/made-from"
  echo "${folder##*/}" >"$builds/current.new"
  mv "$builds/current.new" "$builds/current"
  remove_unused_builds "$folder"
  say "Built in $SECONDS s."
}
