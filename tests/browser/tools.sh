# shellcheck shell=bash
# Sourced from the repository's root: finds or installs the browser and the npm packages.

source scripts/lib/tools.sh

# from_debian PACKAGE PROGRAM...: prints the path of the first program, after installing the package if none exists.
from_debian() {
  local package=$1
  shift
  if [[ -z $(command -v "$@") && $EUID == 0 ]] && has apt-get; then
    { apt-get update -qq && apt-get install -y -qq "$package"; } >&2
  fi
  { command -v "$@" || true; } | grep -m 1 . || missing "$1" "Install it; Debian's package is $package."
}

# need_font FAMILY DEBIAN_PACKAGE
need_font() {
  if ! fc-list --quiet "$1" && [[ $EUID == 0 ]] && has apt-get; then
    { apt-get update -qq && apt-get install -y -qq fontconfig "$2"; } >&2
  fi
  fc-list --quiet "$1" || missing "The font $1" "Install it; Debian's package is $2."
}

CHROMIUM=${CHROMIUM:-$(from_debian chromium chromium google-chrome chromium-browser)}
FIREFOX=${FIREFOX:-$(from_debian firefox-esr firefox-esr firefox)}
export CHROMIUM FIREFOX
# The layout is tested in a wide font and a narrow one.
need_font "DejaVu Sans" fonts-dejavu-core
need_font "Liberation Serif" fonts-liberation
need npm nodejs npm
if ! [[ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ]]; then
  npm ci --prefix tests/browser --no-audit --no-fund >&2
fi
