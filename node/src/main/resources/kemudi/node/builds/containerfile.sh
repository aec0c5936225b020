# Writes $work/Containerfile for either strategy, and adds to buildah's $options.

environment=''
declared=0

inspect() { buildah inspect --type image --format "$2" "$1"; }

# Prints the path of a file of the context, if it has one. A link out of the source ends the build.
source_file() {
  local real
  real=$(inside "$context/$1") || fail InvalidContextDirectory "$1 leads out of the source." >&2
  [[ ! -f $real ]] || printf '%s\n' "$real"
}

# Prints a text file without the byte order mark and line ends that Windows gives it.
plain() { sed -e '1s/^\xEF\xBB\xBF//' -e 's/\r$//' -e '$a\' "$1"; }

# The value goes by a build argument, so that it needs no quoting and stays out of the log.
set_variable() {
  local carrier=KEMUDI_ENV_$((declared++))
  export "$carrier=$2"
  options+=("--build-arg=$carrier")
  environment+="ARG $carrier"$'\n'"ENV $1=\"\$$carrier\""$'\n'
}

set_strategy_variables() {
  local names i value
  read_list names env
  for i in "${!names[@]}"; do
    value=BUILD_ENV_$i
    set_variable "${names[i]}" "${!value-}"
  done
}

# Calls a function with each file of the build's Secrets and ConfigMaps, and the path meant for it.
each_input() {
  local folders i file
  read_list folders inputs
  for i in "${!folders[@]}"; do
    for file in "/build/input-$i"/* "/build/input-$i"/.[!.]*; do
      "$1" "$file" "${folders[i]:-.}/${file##*/}"
    done
  done
}

copy_input() {
  local target
  target=$(inside "$context/$2") || fail InvalidContextDirectory "$2 leads out of the source."
  install -D --mode 644 --no-target-directory "$1" "$target"
}

# Mounted, not copied, so that it is not in the image.
mount_input() { options+=("--volume=$(realpath "$1"):$(realpath -ms "/$workdir/$2"):ro"); }

plan_dockerfile() {
  local file='' name lines i starts=() continued=false
  if [[ -n $DOCKERFILE ]]; then
    file=$work/inline
    printf '%s\n' "$DOCKERFILE" >"$file"
  elif [[ -n $DOCKERFILE_PATH ]]; then
    file=$(source_file "$DOCKERFILE_PATH")
  else
    file=$(source_file Dockerfile)
    [[ -n $file ]] || file=$(source_file Containerfile)
  fi
  [[ -n $file ]] || fail ManageDockerfileFailed \
    "The source has no ${DOCKERFILE_PATH:-Dockerfile or Containerfile}. Add one, or build with a source-to-image builder."
  for name in .dockerignore .containerignore; do source_file "$name" >/dev/null; done
  each_input copy_input
  set_strategy_variables

  mapfile -t lines < <(plain "$file")
  for i in "${!lines[@]}"; do
    if ! $continued && [[ ${lines[i],,} =~ ^[[:space:]]*from[[:space:]] ]]; then starts+=("$i"); fi
    [[ ${lines[i]} =~ ^[[:space:]]*(#|$) ]] && continue
    [[ ${lines[i]} =~ \\[[:space:]]*$ ]] && continued=true || continued=false
  done
  ((${#starts[@]})) || fail ManageDockerfileFailed "The Dockerfile has no FROM."
  i=${starts[-1]}
  if [[ -n $FROM && ${lines[i]} =~ ^[[:space:]]*[^[:space:]]+([[:space:]]+--[^[:space:]]+)*[[:space:]]+[^[:space:]]+(.*)$ ]]; then
    lines[i]="FROM $FROM${BASH_REMATCH[2]}"
  fi
  for i in "${starts[@]}"; do lines[i]+=$'\n'$environment; done
  printf '%s\n' "${lines[@]}" >"$work/Containerfile"

  # Always asking the registry also keeps the cache from serving an image that is no longer allowed.
  options+=(--layers --pull-always "--no-cache=$NO_CACHE")
}

read_s2i_environment() {
  local file line
  file=$(source_file .s2i/environment)
  [[ -n $file ]] || return 0
  while IFS= read -r line; do
    if [[ $line =~ ^[[:space:]]*([A-Za-z_][A-Za-z0-9_.-]*)[[:space:]]*=[[:space:]]*(.*[^[:space:]])?[[:space:]]*$ ]]; then
      set_variable "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
    fi
  done < <(plain "$file")
}

# Sets $script to where the image will have `assemble` or `run`. The source's own comes first.
find_script() {
  local own
  own=$(source_file ".s2i/bin/$1")
  if [[ -n $own ]]; then
    script=$destination/scripts/$1
    chmod 755 "$own"
    copies+="COPY --chown=$owner .s2i/bin/$1 $script"$'\n'
  elif [[ $scripts =~ ^image://(/[A-Za-z0-9_./-]*)$ ]]; then
    script=${BASH_REMATCH[1]%/}/$1
  else
    fail PullBuilderImageFailed "$FROM is no source-to-image builder: it has no label io.openshift.s2i.scripts-url=image:///PATH, and the source has no .s2i/bin/$1."
  fi
}

plan_source_to_image() {
  local builder user workdir scripts destination owner script assemble copies='' ignored
  logged buildah pull --policy always "docker://$FROM" ||
    fail PullBuilderImageFailed "Failed pulling builder image $FROM: $(cause)"
  builder=$(tail -n 1 "$work/output")
  {
    read -r user
    read -r workdir
    read -r scripts
    read -r destination
  } < <(inspect "$builder" '{{with .OCIv1.Config}}{{println .User}}{{println .WorkingDir}}{{println (index .Labels "io.openshift.s2i.scripts-url")}}{{println (index .Labels "io.openshift.s2i.destination")}}{{end}}')
  scripts=${SCRIPTS:-$scripts} destination=${destination:-/tmp} owner=${user:-0}
  [[ $owner == *:* ]] || owner+=:0

  read_s2i_environment
  set_strategy_variables
  each_input mount_input
  find_script assemble
  assemble=$script
  find_script run
  ignored=$(source_file .s2iignore)
  { echo '**/.git' && plain "${ignored:-/dev/null}"; } >"$work/ignore"
  options+=(--no-cache --pull-never --ignorefile "$work/ignore")
  cat >"$work/Containerfile" <<END
FROM $builder
${environment}${copies}COPY --chown=$owner . $destination/src
RUN ["$assemble"]
CMD ["$script"]
END
}
