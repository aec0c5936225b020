# shellcheck shell=bash
# How a build is run. The checkout's launcher and the installed one both source it, so it
# may use nothing else of the checkout.
#
# A build is a folder with jdk/, native/, kemudi.jar and, once trained, the caches *.aot.

# Sets `java` to the command that runs the build in folder $1, less the cache and the jar.
# Small and quick to start matters more here than peak speed: see docs/architecture.md.
java_command() {
  java=("$1/jdk/bin/java"
    -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:TieredStopAtLevel=1
    -Xms40m -Xmn16m -XX:MinHeapFreeRatio=35 -XX:MaxHeapFreeRatio=45 -XX:-ShrinkHeapInSteps
    -XX:TrimNativeHeapInterval=10000 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
    -XX:-AOTRecordTraining -XX:-AOTReplayTraining
    -XX:+DisplayVMOutputToStderr -Xlog:disable
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    "-Djava.library.path=$1/native" "-Dorg.sqlite.lib.path=$1/native")
}

# Makes the start-up caches of the build in folder $1, and logs to the file $2.
train() {
  local cache
  echo "  trial runs, to make the start-up caches" >&2
  : >"$2"
  # The whole one comes first: the worker's trial run starts a server with it.
  for cache in kemudi worker command; do
    if ! train_one "$1" "$cache" >>"$2" 2>&1 </dev/null; then
      rm -f "$1/$cache.aot"
      echo "  The trial run for $cache.aot failed, so kemudi will start slowly: see $2." >&2
    fi
  done
  rm -f "$1/trial"
}

# In two steps, because the JVM's one-step form passes its flags on in a way that spaces break.
train_one() {
  java_command "$1"
  java+=("-XX:AOTConfiguration=$1/trial" -cp "$1/kemudi.jar")
  timeout 600 "${java[@]}" -XX:AOTMode=record kemudi.app.training.TrainingRun "$2" &&
    "${java[@]}" -XX:AOTMode=create "-XX:AOTCache=$1/$2.aot"
}

# Sets `cache` to the smallest one that serves these arguments: a JVM loads all that its cache holds.
choose_cache() {
  case " $* " in
    *" --foreground"* | *" --demo"*) cache=kemudi.aot ;;
    " join "*) cache=worker.aot ;;
    " up "* | " token "* | " status "* | " stop "* | " version "*) cache=command.aot ;;
    *) cache=kemudi.aot ;;
  esac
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
  local cache flags
  java_command "$1"
  choose_cache "${@:2}"
  # `up` and `join` tell the package's unit what suits the machine's role: see DaemonFlags.
  if [[ ${2:-} == service && -n ${KEMUDI_DAEMON:-} ]]; then
    read -ra flags <<<"$KEMUDI_DAEMON"
    cache=${flags[0]}
    java+=("${flags[@]:1}")
  fi
  [[ ! -e $1/$cache ]] || java+=("-XX:AOTCache=$1/$cache")
  # containerd inherits this, and under a stricter mask only root could enter a container's files.
  umask 022
  # Under the C locale of cron and systemd, Java could not name a file that is not ASCII.
  LC_ALL=C.UTF-8 KEMUDI_LAUNCHER=$0 exec "${java[@]}" -jar "$1/kemudi.jar" "${@:2}"
}
