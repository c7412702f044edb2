# Sourced by ./check: installs the drivers, services and linters that are missing.

need() {
  command -v "$1" >/dev/null || {
    echo "check: $1 was not found. $2" >&2
    exit 1
  }
}

install_python_driver() {
  cmp -s $drivers/requirements.txt "$python/requirements.txt" && return
  echo "Installing Snowflake's Python connector into .tools/python."
  rm -rf "$python"
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$python" -c conda-forge python=3.11 $(cat $drivers/requirements.txt)
  else
    need python3 "Install Python 3.11 or later, or micromamba."
    python3 -m venv "$python"
    "$python/bin/pip" install -q -r $drivers/requirements.txt
  fi
  cp $drivers/requirements.txt "$python"
}

install_node_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock" && return
  echo "Installing $2."
  (cd "$1" && npm ci --loglevel=error && cp package-lock.json node_modules/.installed-lock)
}

# Arguments: a folder in .tools, the program that it is to have, what is tested with it, and conda-forge's packages.
install_service() {
  local folder=$root/.tools/$1 program=$2 subject=$3
  [[ -x $folder/bin/$program ]] && return
  if command -v micromamba >/dev/null; then
    echo "Installing $1 into .tools/$1."
    micromamba create -q -y -p "$folder" -c conda-forge "${@:4}"
  elif command -v "$program" >/dev/null; then
    mkdir -p "$folder/bin"
    ln -sf "$(command -v "$program")" "$folder/bin/$program"
  else
    echo "check: the tests of $subject need $1. Install it, or micromamba." >&2
  fi
}

install_programs() {
  install_python_driver
  install_service seaweedfs weed S3 'seaweedfs>=4.18'
  install_service moto moto_server "AWS KMS" 'moto>=5.1' flask flask-cors
  install_service vault vault Vault vault
  # Debian keeps PostgreSQL's programs off the path.
  debian_postgresql=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
  if [[ -x $debian_postgresql/initdb && ! -e .tools/postgresql ]]; then
    ln -sfn "${debian_postgresql%/bin}" .tools/postgresql
  fi
  install_service postgresql initdb "the catalog" 'postgresql>=15'
  install_service compose docker-compose deploy/ docker-compose
  install_service helm helm deploy/ kubernetes-helm
}

need mvn "Install Maven."
need npm "Install Node.js 20 or later."
# Side by side, since each keeps only one core busy.
install_programs &
installers=($!)
install_node_packages acceptance/emulators "the emulators of cloud storage and of an OAuth issuer" &
installers+=($!)
install_node_packages $drivers "Snowflake's Node driver"
install_node_packages console "the web console's packages"
for installer in "${installers[@]}"; do
  wait "$installer"
done
