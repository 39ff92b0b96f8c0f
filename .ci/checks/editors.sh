#!/bin/sh
# The language server in a real client, and the VS Code extension. Needs Neovim, luacheck and Node.
set -eu
root=$PWD
luacheck --quiet --globals vim -- editors/neovim.lua tests/editors

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin" "$scratch/game"
ln -s "$FSM" "$scratch/bin/fsm"
cd "$scratch/game"
PATH=$scratch/bin:$PATH HOME=$scratch timeout 120 nvim --headless -n -u "$root/editors/neovim.lua" \
    -c "luafile $root/tests/editors/from_nothing.lua"
"$FSM" lint hero.fsm.yaml
grep -q 'expect path stand -> run' hero-flicker.sim
echo "neovim: wrote a machine by completion, mended it by code actions, and renamed across files"

cd "$root/editors/vscode"
npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
npm run --silent check
echo "vs code: the extension is type-checked and linted"
