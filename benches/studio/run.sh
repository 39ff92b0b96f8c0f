#!/bin/sh
# Times the studio in Chromium: editing the 400-move brawler, and watching games. FSM names a release binary.
set -eu
cd "$(dirname "$0")/../.."
tests/pictures/install.sh
node tests/pictures/studio-speed.js benches/analysis/machines/brawler.fsm.yaml
echo
node tests/pictures/live-speed.js
