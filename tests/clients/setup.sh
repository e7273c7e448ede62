#!/bin/sh
# Installs what the client tests need beside Python, or names what it cannot install.
set -eu
cd "$(dirname "$0")"

have() {
    for program in "$@"; do
        command -v "$program" >/dev/null && return 0
    done
    return 1
}

missing() {
    have node || printf ' nodejs'
    have npm || printf ' npm'
    have curl || printf ' curl'
    have nginx /usr/sbin/nginx || printf ' nginx-light'
    have jq || printf ' jq'
    have "${LUA:-lua5.2}" lua52 || printf ' lua5.2'
    have "${CHROMIUM:-chromium}" chromium-browser google-chrome || printf ' chromium'
    have "${FIREFOX:-firefox-esr}" firefox || printf ' firefox-esr'
}

packages=$(missing)
if [ -n "$packages" ] && have apt-get; then
    echo "The client tests need$packages: installing with apt-get." >&2
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    # An update fails when any one source is unreachable, and the install may work all the same.
    $sudo apt-get update -qq || true
    $sudo apt-get install -y -qq --no-install-recommends $packages >/dev/null || true
    packages=$(missing)
fi
if [ -n "$packages" ]; then
    echo "The client tests need$packages. Install that, or give the paths in LUA, CHROMIUM and FIREFOX." >&2
    exit 1
fi
if ! node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; then
    echo "The client tests need Node.js 18 or later, and this is $(node --version). Upgrade it." >&2
    exit 1
fi

if ! cmp -s package-lock.json node_modules/.installed; then
    echo "Installing the npm tools into tests/clients/node_modules." >&2
    npm ci --silent --no-audit --no-fund --ignore-scripts
    cp package-lock.json node_modules/.installed
fi
