# shellcheck shell=bash
# Finds or installs the programs that the scripts need. What it installs stays in the user's cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cronvoy
export PATH=$cache/venv/bin:$PATH:$cache/cargo/bin

has() { command -v "$1" >/dev/null; }

step() { printf '\n== %s\n' "$*"; }

missing() {
  echo "$1 is missing, and this script cannot install it here. $2" >&2
  exit 2
}

# need PROGRAM CONDA_PACKAGE [DEBIAN_PACKAGE]
need() {
  local program=$1 conda=$2 debian=${3:-} prefix=$cache/tools/$1
  # Last on PATH, so that the Python that comes with a package hides nothing.
  PATH=$PATH:$prefix/bin
  if has "$program"; then
    return
  elif has micromamba; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$conda"
  elif [[ -n $debian && $EUID == 0 ]] && has apt-get; then
    apt-get update -qq && apt-get install -y -qq "$debian"
  fi
  has "$program" || missing "$program" "Install it, or install micromamba and run this again."
}

# need_python PACKAGE...
need_python() {
  has python3 || missing python3 "Install Python 3.9 or later."
  [[ -x $cache/venv/bin/pip ]] || python3 -m venv "$cache/venv" || missing "Python's venv module" "Install python3-venv."
  "$cache/venv/bin/pip" install --quiet "$@"
}

has cargo || missing cargo "Install Rust."
