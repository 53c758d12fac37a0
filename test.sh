#!/bin/sh
# Runs every check and test. It requires JDK 25, Maven 3.10 and Node.js 26, or later, and installs the
# rest: programs through apt-get, and the agents' pinned clients into target/agents. Its arguments go to Maven.
set -eu
cd -- "$(dirname -- "$0")"

. ./require-versions.sh
require_build_tools
require_version Node.js 26 "$(node --version 2> /dev/null | tr -d v)"

missing=
require_package() {
  package=$1
  shift
  "$@" > /dev/null 2>&1 || missing="$missing $package"
}
has_postgres() { command -v initdb || ls /usr/lib/postgresql/*/bin/initdb; }
has_chinese_font() { fc-list :lang=zh | grep .; }
has_ip() { PATH=$PATH:/usr/sbin:/sbin command -v ip; }

require_package git command -v git
require_package chromium command -v chromium
require_package chromium-driver command -v chromedriver
require_package fonts-noto-cjk has_chinese_font
require_package postgresql has_postgres
require_package pgbouncer test -x /usr/sbin/pgbouncer
require_package openssl command -v openssl
require_package iproute2 has_ip
require_package util-linux command -v unshare
require_package procps command -v ps
require_package tmux command -v tmux

if [ -n "$missing" ]; then
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if ! command -v apt-get > /dev/null || ! command -v "${sudo:-env}" > /dev/null; then
    echo "test.sh: the tests need these programs (by their Debian names). Install them:$missing" >&2
    exit 1
  fi
  echo "Installing what the tests need:$missing"
  $sudo apt-get update -qq
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

pins=memory-cli/src/test/agents/package.json
if ! cmp -s $pins target/agents/installed.json; then
  echo "Installing the agents' clients into target/agents"
  mkdir -p target/agents
  cp $pins target/agents/package.json
  npm install --prefix target/agents --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
  cp $pins target/agents/installed.json
fi

exec mvn -B -T 2 verify "$@"
