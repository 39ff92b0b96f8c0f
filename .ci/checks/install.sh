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
    (cd "$work/$name" && bin/fsm new hero && bin/fsm lint && bin/fsm test && bin/fsm gen hero.fsm.yaml -o hero.gd) >/dev/null 2>&1
    mkfifo "$work/$name/address"
    "$work/$name/bin/fsm" studio "$work/$name" --no-open >"$work/$name/address" &
    read -r address <"$work/$name/address"
    script=$(curl --silent --noproxy '*' "${address}studio/page/live.js") || true
    kill $!
    echo "$script" | grep -q 'class Live'
    echo "installed from $name: new, lint, test, gen and the studio work"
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
