#!/bin/sh
# Times the language server on the 400-move brawler. FSM names a release binary.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
node --input-type=module - "$FSM" "$here/../analysis/machines/brawler.fsm.yaml" <"$here/typing.js"
