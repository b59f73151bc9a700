#!/usr/bin/env bash
# Sets up whatever is missing, under .toolchain/ and node_modules/, then runs pnpm scripts.
set -euo pipefail
cd "$(dirname "$0")"

NODE_VERSION=24.16.0
PNPM_VERSION=10.34.10
toolchain=$PWD/.toolchain

command=${1:-}
case $command in
  demo | test | hosts | bench | chaos | soak) shift ;;
  *)
    cat >&2 <<'USAGE'
Usage: ./do COMMAND [ARGUMENTS]

  demo    kill an order workflow in mid-run and watch another process finish it
  test    check format, imports, lint and types, then run every test (or those the arguments name)
  hosts   test the packed package on Next.js, Jest, Bun and Deno, and an install from git
  bench   run the benchmark
  chaos   run workflows while workers and databases are killed
  soak    run so many generated programs, with a crash after every write
USAGE
    case $command in help | -h | --help) exit 0 ;; *) exit 2 ;; esac
    ;;
esac

# The range that the test tools support; the package itself asks for less.
node_fits() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number);
    process.exit((a === 22 && b >= 23) || (a === 24 && b >= 15) || a >= 26 ? 0 : 1)' 2>/dev/null
}

fetch_node() {
  local conda
  rm -rf "$toolchain/node"
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Fetching Node $NODE_VERSION from conda-forge into .toolchain/" >&2
    "$conda" create -qy -p "$toolchain/node" --override-channels -c conda-forge "nodejs=$NODE_VERSION" >/dev/null && return
    rm -rf "$toolchain/node"
  fi
  echo "conda-forge is not available. As a last resort, fetching Node $NODE_VERSION from npm into .toolchain/" >&2
  local package
  package=node-$(node -p '`${process.platform}-${process.arch}`.replace("darwin-arm64", "bin-$&")')
  npm install --prefix "$toolchain/node" --loglevel=error --no-audit --no-fund "$package@$NODE_VERSION" >&2
  ln -s "node_modules/$package/bin" "$toolchain/node/bin"
}

if ! node_fits; then
  [ -x "$toolchain/node/bin/node" ] || fetch_node
  PATH=$toolchain/node/bin:$PATH
  hash -r
  node_fits || { echo "The Node in .toolchain/ does not work. Delete that folder, or install Node 24." >&2; exit 1; }
fi

PATH=$toolchain/pnpm/node_modules/.bin:$PATH
if [ "$(pnpm --version 2>/dev/null)" != "$PNPM_VERSION" ]; then
  echo "Fetching pnpm $PNPM_VERSION into .toolchain/" >&2
  npm install --prefix "$toolchain/pnpm" --loglevel=error --no-audit --no-fund "pnpm@$PNPM_VERSION" >&2
  hash -r
fi

# Set-up talks on stderr, which leaves stdout to the command.
pnpm install --frozen-lockfile --ignore-scripts --loglevel=error >&2
pnpm --silent build >&2

case $command in test | hosts) pnpm --silent fetch-programs ;; esac
if [ "$command" = test ] && [ $# -eq 0 ]; then pnpm check; fi
exec pnpm --silent run "$command" "$@"
