#!/bin/sh
# Installs the compiler and the peers, and generates and compiles the two machines.
set -eu
fsm=$(realpath "$(command -v "${FSM:?name a binary of fsm}")")
cd "$(dirname "$0")"
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error >&2
mkdir -p generated
"$fsm" gen ../generated/fighter.fsm.yaml -o generated/fighter.ts
"$fsm" gen ../../fixtures/hero.fsm.yaml -o generated/hero.ts
node_modules/.bin/tsc --ignoreConfig --strict --target es2022 --module nodenext generated/*.ts
