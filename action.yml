name: Install fsm
description: Puts the released binary of fsm, the toolchain for game state machines, on the PATH
runs:
  using: composite
  steps:
    - shell: bash
      # The first is empty where the action is used from its own repository.
      env:
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: |
        bash "$GITHUB_ACTION_PATH/.ci/release/install.sh" \
          "$GITHUB_SERVER_URL/$REPOSITORY/releases/download" "$RUNNER_TEMP/fsm"
        echo "$RUNNER_TEMP/fsm" >>"$GITHUB_PATH"
