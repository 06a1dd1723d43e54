# This workflow has not been run on GitHub yet. It only calls .ci/run, which has been run on Debian 12.
name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: swift:6.3-bookworm
      # bubblewrap has to make namespaces, and Thread Sanitizer has to restart itself without address randomization.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y make curl bzip2
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
