# One build, from its source to its push. It runs in the container of the build's pod, is told what
# to do by Recipe.java, and tells how it went in the termination message, as key=value lines.
set -euo pipefail
shopt -s nullglob
exec 2>&1

readonly settings=/build/settings work=/build/work cache=/var/lib/containers
readonly largest_cache_mib=10240
export HOME=/root TMPDIR=$work/tmp REGISTRY_AUTH_FILE=/etc/containers/auth.json

# Steps stay in the pod's network and cgroup. With "rootless", runc accepts that it can make no cgroup.
readonly isolation=(--isolation oci --runtime runc --runtime-flag rootless=true --network host)

report() { printf '%s=%s\n' "$1" "${2:0:700}" >>/dev/termination-log; }

fail() {
  local message=${2//[$'\n\r']/ }
  report reason "$1"
  report message "$message"
  echo "error: $message"
  exit 1
}

# Runs a command and keeps what it prints, so that `cause` can tell why it failed.
logged() { "$@" 2>&1 | tee "$work/output"; }

cause() {
  local lines
  lines=$(grep -aE '^(fatal|[Ee]rror|tar|ssh):' "$work/output" || grep -a . "$work/output" || true)
  tail -n "${1:-1}" <<<"$lines" | sed -E 's/^(fatal|[Ee]rror): //'
}

need() {
  [[ -x $(type -P "$1") ]] ||
    fail GenericBuildFailed "Node $NODE has no $1 under /usr. Run \`apt-get install $2\` there, and build again."
}

# Prints where a path leads, and fails if a link takes it out of the source.
inside() {
  local real
  real=$(realpath -m -- "$1")
  [[ $real/ == "$work/source/"* ]] && printf '%s\n' "$real"
}

read_list() { mapfile -d '' -t "$1" <"$settings/$2"; }

buildah() {
  HTTPS_PROXY=$REGISTRY_PROXY HTTP_PROXY=$REGISTRY_PROXY NO_PROXY=$REGISTRY_NO_PROXY command buildah "$@"
}

# Tidies the namespace's cache if no other build is using it, and then keeps others from doing so.
open_cache() {
  exec 9>>"$cache/lock"
  if flock --nonblock --exclusive 9; then
    if (($(du -smx "$cache" | cut -f1) > largest_cache_mib)); then
      echo "The layer cache has outgrown $largest_cache_mib MiB, and starts afresh"
      rm -rf "$cache/storage" "$cache/cache"
    fi
    buildah rm --all >/dev/null 2>&1 || true # what cancelled builds left behind
  fi
  flock --shared 9
}

build_image() {
  local labels label names i value
  read_list labels labels
  for label in "${labels[@]}"; do options+=("--label=$label"); done
  read_list names args
  for i in "${!names[@]}"; do
    value=BUILD_ARG_$i
    options+=("--build-arg=${names[i]}=${!value-}")
  done
  logged buildah build "${isolation[@]}" "${options[@]}" --format docker --force-rm --http-proxy=false \
    --iidfile "$work/image" --file "$work/Containerfile" "$context" && return
  case $(cause) in
    *'creating build container'*) fail PullBuilderImageFailed "Failed pulling the base image: $(cause)" ;;
    *) if [[ $STRATEGY == Source ]]; then
      fail AssembleFailed "The assemble script failed: $(cause)"
    else
      fail DockerBuildFailed "The Dockerfile failed: $(cause)"
    fi ;;
  esac
}

run_hook() {
  local hook entrypoint=() container status=0
  read_list hook hook
  ((${#hook[@]})) || return 0
  if $HOOK_USES_ENTRYPOINT; then
    mapfile -t entrypoint < <(inspect "$image" '{{range .OCIv1.Config.Entrypoint}}{{println .}}{{end}}' | grep .)
  fi
  echo "Running post commit hook ..."
  container=$(buildah from --pull-never --http-proxy=false "$image")
  logged buildah run "${isolation[@]}" -- "$container" "${entrypoint[@]}" "${hook[@]}" || status=$?
  buildah rm "$container" >/dev/null
  ((status == 0)) || fail PostCommitHookFailed "The postCommit hook failed: $(cause)"
}

push_image() {
  if [[ -z $OUTPUT ]]; then
    echo "Build complete, no image push requested"
    return
  fi
  echo "Pushing image $OUTPUT ..."
  if ! logged buildah push --digestfile "$work/digest" "$image" "docker://$OUTPUT"; then
    [[ ! $(cause) =~ Forbidden|[Uu]nauthorized|denied ]] || fail PushImageToRegistryFailed \
      "The push to $OUTPUT was denied. The build's service account needs the role system:image-pusher there, or output.pushSecret a login: $(cause)"
    fail PushImageToRegistryFailed "Failed to push the image to the registry: $(cause)"
  fi
  report digest "$(<"$work/digest")"
  echo "Successfully pushed $OUTPUT@$(<"$work/digest")"
  echo "Push successful"
}

source "$settings/source.sh"
source "$settings/containerfile.sh"

mkdir -p "$HOME" "$TMPDIR" "$work/source" /tmp /var/tmp
echo 'root:x:0:0::/root:/bin/bash' >/etc/passwd # ssh wants to know who it is
need buildah 'buildah git'
need runc runc
case $SOURCE_TYPE in
  Git) clone ;;
  Binary) unpack ;;
esac
context=$(inside "$work/source/$CONTEXT_DIR") ||
  fail InvalidContextDirectory "The context directory $CONTEXT_DIR leads out of the source."
[[ -d $context ]] || fail InvalidContextDirectory "The source has no directory $CONTEXT_DIR."

open_cache
options=()
case $STRATEGY in
  Source) plan_source_to_image ;;
  Docker) plan_dockerfile ;;
esac
build_image
image=$(<"$work/image")
image=${image#sha256:}
run_hook
push_image
