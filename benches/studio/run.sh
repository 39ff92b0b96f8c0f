#!/bin/sh
# Times the studio on the 400-move brawler, in Chromium. FSM names a release binary.
set -eu
cd "$(dirname "$0")/../.."
tests/pictures/install.sh
node tests/pictures/studio-speed.js benches/analysis/machines/brawler.fsm.yaml
