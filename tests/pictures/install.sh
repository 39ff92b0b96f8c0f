#!/bin/sh
# Installs what the checks in this folder import.
set -eu
cd "$(dirname "$0")"
npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
