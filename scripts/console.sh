# Sourced, with $root set. Builds the web console once for each state of its sources.

# Sets $console to the folder of the built files. If there can be none, it says why and fails.
build_console() {
  local builds=$root/.tools/builds stage
  console=$builds/console-$(cd "$root" && find console/src console/*.* server/src/main/resources/firn/server/demo.sql \
    -type f -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -)
  [[ -f $console/index.html ]] && return
  local PATH=$PATH:$root/.tools/node/bin
  if ! command -v npm >/dev/null; then
    echo "firn: the web console needs Node.js 20.19 or later, with npm, to be built." >&2
    return 1
  fi
  echo "Building the web console." >&2
  mkdir -p "$builds" && stage=$(mktemp -d "$builds/console.XXXXXX") || return 1
  if ! (
    cd "$root/console" &&
      { cmp -s package-lock.json node_modules/.installed-lock ||
        { npm ci --fetch-retries=0 && cp package-lock.json node_modules/.installed-lock; }; } &&
      npm run build -- --outDir "$stage"
  ) </dev/null >"$builds/console.log" 2>&1; then
    rm -rf "$stage"
    echo "firn: the web console could not be built. $builds/console.log has the output." >&2
    return 1
  fi
  chmod -R a+rX "$stage"
  if [[ -d $console ]]; then rm -rf "$stage"; else mv "$stage" "$console"; fi
}
