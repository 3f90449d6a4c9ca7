# shellcheck shell=bash
# Finds or installs the programs that the scripts need. What it installs stays in the user's cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cronvoy
export PATH=$cache/venv/bin:$PATH:$cache/cargo/bin

has() { command -v "$1" >/dev/null; }

step() { printf '\n== %s\n' "$*"; }

failed=()

# check COMMAND...: runs one check. A failure is kept for `finish`, so that it hides no later result.
check() { "$@" || failed+=("$*"); }

finish() {
  [[ ${#failed[@]} == 0 ]] && return
  printf '\nFailed: %s' "${failed[@]}" >&2
  echo >&2
  exit 1
}

missing() {
  echo "$1 is missing, and this script cannot install it here. $2" >&2
  exit 2
}

# need PROGRAM CONDA_PACKAGE [DEBIAN_PACKAGE]: the second is empty if conda-forge has none.
need() {
  local program=$1 conda=$2 debian=${3:-} prefix=$cache/tools/$1
  # Last on PATH, so that the Python that comes with a package hides nothing.
  PATH=$PATH:$prefix/bin
  if has "$program"; then
    return
  elif [[ -n $conda ]] && has micromamba; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$conda"
  elif [[ -n $debian && $EUID == 0 ]] && has apt-get; then
    apt-get update -qq && apt-get install -y -qq "$debian"
  fi
  has "$program" || missing "$program" "Install it, or install micromamba and run this again."
}

# Sets CRONVOY_TERRAFORM_PLUGINS to a folder that holds Terraform's Google provider.
need_google_provider() {
  local prefix=$cache/tools/google-provider
  export CRONVOY_TERRAFORM_PLUGINS=${CRONVOY_TERRAFORM_PLUGINS:-$prefix/plugins}
  if [[ ! -d $CRONVOY_TERRAFORM_PLUGINS ]] && has micromamba; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge terraform-provider-google
  fi
  [[ -d $CRONVOY_TERRAFORM_PLUGINS ]] ||
    missing "Terraform's Google provider" "Install micromamba, or set CRONVOY_TERRAFORM_PLUGINS to a mirror that holds it."
}

# need_python PACKAGE...
need_python() {
  has python3 || missing python3 "Install Python 3.9 or later."
  [[ -x $cache/venv/bin/pip ]] || python3 -m venv "$cache/venv" || missing "Python's venv module" "Install python3-venv."
  "$cache/venv/bin/pip" install --quiet "$@"
}

has cargo || missing cargo "Install Rust."
