#!/bin/sh
# The crate installs from git and from its package, and the result runs outside the checkout.
# Debug builds, with the dependencies of the tests, keep this quick.
set -eu
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_and_run() {
    name=$1
    shift
    cargo install --quiet --locked --debug --target-dir "${CARGO_TARGET_DIR:-$root/target}" --root "$work/$name" "$@"
    (cd "$work/$name" && bin/fsm new hero && bin/fsm lint && bin/fsm test) >/dev/null 2>&1
    echo "installed from $name: new, lint and test work"
}

# A repository of its own, as the checkout may be shallow or have no branch.
mkdir "$work/repository"
git archive HEAD | tar -x -C "$work/repository"
git -C "$work/repository" init --quiet
git -C "$work/repository" add --all
git -C "$work/repository" -c user.name=ci -c user.email=ci@example.invalid commit --quiet -m copy
install_and_run git --git "file://$work/repository" fsm-toolchain

cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml" --target-dir "$work"
tar -xzf "$work"/package/fsm-toolchain-*.crate -C "$work"
install_and_run package --path "$work"/fsm-toolchain-*
