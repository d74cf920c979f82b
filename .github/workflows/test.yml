name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    name: Linux (lavapipe, Chromium)
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu allows the sandbox only to the Chrome that it has installed.
      - run: .ci/run
        env:
          CHROMIUM: google-chrome

  # These run the archive that users get, so that it is tested too, and keep it with its report.
  native:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Windows (WARP), os: windows-2025, backend: dx12, features: inslang/static-dxc }
          - { name: macOS (Metal), os: macos-15, backend: metal, features: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      # The cases must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: scripts/pack-gpu-tests --features "${{ matrix.features }}"
      - run: target/inslang-gpu-tests/gpu-report
        env:
          WGPU_BACKEND: ${{ matrix.backend }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gpu-tests-${{ matrix.os }}
          path: |
            target/inslang-gpu-tests.tar.xz
            target/inslang-gpu-tests/report.md
            target/inslang-gpu-tests/log.txt
