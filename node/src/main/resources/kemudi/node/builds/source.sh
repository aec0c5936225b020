# Puts a build's source into $work/source: by a clone, or from an upload.

readonly secret=/build/source-secret upload=/build/upload

# Takes from the source Secret a key, a password and what to trust, but no configuration.
log_in_to_git() {
  local ssh=(ssh -F none -o BatchMode=yes -o ConnectTimeout=30)
  if [[ -f $secret/ssh-privatekey ]]; then
    # ssh refuses a key that others can read, that has DOS line ends, or that lacks the last one.
    (umask 077 && { tr -d '\r' <"$secret/ssh-privatekey" && echo; } >/dev/shm/key)
    ssh+=(-i /dev/shm/key)
  fi
  if [[ -f $secret/known_hosts ]]; then
    ssh+=(-o StrictHostKeyChecking=yes -o "UserKnownHostsFile=$secret/known_hosts")
  else
    ssh+=(-o StrictHostKeyChecking=accept-new -o LogLevel=ERROR)
  fi
  git config --global core.sshCommand "${ssh[*]}"
  if [[ -f $secret/password && $REPOSITORY_SHOWN =~ ^https?://[^/]+ ]]; then
    # For this host alone: a submodule may be anywhere.
    git config --global "credential.${BASH_REMATCH[0]}.helper" \
      "!f() { echo \"username=\$(cat $secret/username 2>/dev/null || echo builder)\"; echo \"password=\$(cat $secret/password)\"; }; f"
  fi
  [[ ! -f $secret/ca.crt ]] || git config --global http.sslCAInfo "$secret/ca.crt"
  [[ -z $REPOSITORY_PROXY ]] || git config --global -- http.proxy "$REPOSITORY_PROXY"
}

fetch() {
  git fetch --quiet --depth 1 -- origin "${REF:-HEAD}" 2>/dev/null && git checkout --quiet FETCH_HEAD && return
  # A short commit id, or a server that cannot send part of the history.
  git fetch --quiet --tags origin || return
  local name commit
  for name in "origin/$REF" "$REF"; do
    if commit=$(git rev-parse --quiet --verify --end-of-options "$name^{commit}"); then
      git checkout --quiet "$commit"
      return
    fi
  done
  git fetch --quiet -- origin "${REF:-HEAD}" && git checkout --quiet FETCH_HEAD
}

clone() (
  need git git
  [[ $REPOSITORY =~ ^(https?|git):// ]] || need ssh openssh-client
  export GIT_ALLOW_PROTOCOL=http:https:ssh:git GIT_TERMINAL_PROMPT=0 no_proxy=$REPOSITORY_NO_PROXY
  export GIT_HTTP_LOW_SPEED_LIMIT=1 GIT_HTTP_LOW_SPEED_TIME=120
  echo "Cloning \"$REPOSITORY_SHOWN\" ..."
  log_in_to_git
  cd "$work/source"
  git init --quiet --initial-branch=unborn
  git remote add -- origin "$REPOSITORY"
  logged fetch || fail FetchSourceFailed "Failed to fetch ${REF:-the default branch} of $REPOSITORY_SHOWN: $(cause 2)"
  git log -1 --format=$'\tCommit:\t%H (%s)%n\tAuthor:\t%an <%ae>%n\tDate:\t%ad'
  report commit "$(git log -1 --format=%H)"
  report subject "$(git log -1 --format=%s)"
  report author "$(git log -1 --format=%an)"
  report email "$(git log -1 --format=%ae)"
  if [[ -f .gitmodules ]]; then
    logged git submodule update --quiet --init --recursive ||
      fail FetchSourceFailed "Failed to fetch a submodule: $(cause)"
  fi
  git remote set-url -- origin "$REPOSITORY_SHOWN" # a Dockerfile may copy .git into the image
)

# Nobody tells a build that its uploader, or the daemon, has gone.
await_upload() {
  local size last=none since=$SECONDS
  until [[ -f $upload/source ]]; do
    size=$(stat --format %s "$upload/source.part" 2>/dev/null || echo none)
    [[ $size == "$last" ]] || last=$size since=$SECONDS
    ((SECONDS - since < 60)) || fail FetchSourceFailed "Nothing of the uploaded source arrived for 60 seconds."
    sleep 0.1
  done
}

unpack() {
  echo "Receiving source from an upload ..."
  await_upload
  if [[ -n $AS_FILE ]]; then
    cp "$upload/source" "$work/source/$AS_FILE"
  elif [[ $(head -c 2 "$upload/source" | tr -d '\0') == PK ]]; then
    need unzip unzip
    logged unzip -q "$upload/source" -d "$work/source" || fail FetchSourceFailed "The zip file cannot be unpacked: $(cause)"
  else
    logged tar --extract --no-same-owner --warning=no-timestamp --file "$upload/source" --directory "$work/source" ||
      fail FetchSourceFailed "The upload cannot be unpacked as a tar file: $(cause 2)"
  fi
}
