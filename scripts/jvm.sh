# shellcheck shell=bash
# How a build is run. The checkout's launcher and the installed one both source it, so it
# may use nothing else of the checkout.
#
# A build is a folder with jdk/, native/, kemudi.jar and, once trained, kemudi.aot.

# Sets `java` to the command that runs the build in folder $1, less the cache and the jar.
# Small and quick to start matters more here than peak speed: see docs/architecture.md.
java_command() {
  java=("$1/jdk/bin/java"
    -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:TieredStopAtLevel=1
    -Xms40m -Xmn16m -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40 -XX:-ShrinkHeapInSteps
    -XX:TrimNativeHeapInterval=60000 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError
    -XX:+DisplayVMOutputToStderr -Xlog:disable
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    "-Djava.library.path=$1/native" "-Dorg.sqlite.lib.path=$1/native")
}

# Makes the start-up cache of the build in folder $1, and logs to the file $2.
# In two steps, because the JVM's one-step form passes its flags on in a way that spaces break.
train() {
  echo "  a trial run, to make the start-up cache" >&2
  java_command "$1"
  java+=("-XX:AOTConfiguration=$1/trial" -cp "$1/kemudi.jar")
  if ! {
    timeout 600 "${java[@]}" -XX:AOTMode=record kemudi.app.training.TrainingRun &&
      "${java[@]}" -XX:AOTMode=create "-XX:AOTCache=$1/kemudi.aot"
  } >"$2" 2>&1 </dev/null; then
    rm -f "$1/kemudi.aot"
    echo "  The trial run failed, so kemudi will start slowly: see $2." >&2
  fi
  rm -f "$1/trial"
}

# Deletes the builds beside the one in folder $1, but none that a process or the unit runs.
remove_unused_builds() {
  local old
  for old in "${1%/*}"/build-*; do
    [[ $old == "$1" ]] ||
      grep -qsF "/${old##*/}/" /proc/[0-9]*/cmdline /etc/systemd/system/kemudi.service ||
      rm -rf "$old"
  done
}

# Becomes the build in folder $1, with the other arguments.
run_build() {
  java_command "$1"
  [[ ! -e $1/kemudi.aot ]] || java+=("-XX:AOTCache=$1/kemudi.aot")
  # containerd inherits this, and under a stricter mask only root could enter a container's files.
  umask 022
  # Under the C locale of cron and systemd, Java could not name a file that is not ASCII.
  LC_ALL=C.UTF-8 exec "${java[@]}" -jar "$1/kemudi.jar" "${@:2}"
}
