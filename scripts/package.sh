# Sourced by ./firn, for `./firn package`.

# Beyond Java SE, what Firn's libraries use or look up by name.
runtime_modules=java.se,jdk.charsets,jdk.httpserver,jdk.localedata,jdk.management,jdk.naming.dns,jdk.net
runtime_modules+=,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.zipfs

# Before anything is built.
check_package_arguments() {
  local usage="Usage: ./firn package [FOLDER]
Build an archive of Firn with its own Java runtime, for this operating system and processor.
      FOLDER   Where the archive is put (default: target)."
  if [[ ${1:-} =~ ^(-h|--help)$ ]]; then
    echo "$usage"
    exit
  elif (($# > 1)) || [[ ${1:-} == -* ]]; then
    echo "$usage" >&2
    exit 2
  fi
}

# Packs $build, and prints the archive's path.
package() {
  local folder=${1:-$root/target} jar=("$build"/firn-cli-*.jar) name home archive
  name=firn-$(basename "${jar[0]##*/firn-cli-}" .jar)
  archive=$folder/$name-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz
  source "$root/scripts/console.sh"
  build_console || fail "an archive needs the web console."
  mkdir -p "$folder" || fail "cannot create $folder."
  stage=$(mktemp -d "$folder/.package.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  home=$stage/$name
  "$root/deploy/image/assemble" "$build" "$home"
  cp -R "$console" "$home/console"
  cp -R "$root/LICENSE" "$root/README.md" "$root/docs" "$home"
  "$JAVA_HOME/bin/jlink" --add-modules "$runtime_modules" --no-header-files --no-man-pages --generate-cds-archive \
    --output "$home/runtime" >&2 || fail "jlink cannot make a runtime from the JDK in $JAVA_HOME."
  chmod -R u+w,a+rX "$home"
  # Most of it is jars, which harder compression would not shrink.
  tar -C "$stage" -cf - "$name" | gzip -1 >"$stage/archive"
  mv "$stage/archive" "$archive"
  echo "$archive"
}
