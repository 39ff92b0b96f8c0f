#!/bin/sh
# The man pages are sound roff, and shells can read their completions. Needs mandoc, zsh and fish.
set -eu
mandoc -T lint -W warning man/*
echo "mandoc: $(find man -type f | wc -l) pages"
for shell in bash zsh fish; do
    script=$("$FSM" completions "$shell")
    printf '%s\n' "$script" | "$shell" -n
    echo "$shell: completions"
done
