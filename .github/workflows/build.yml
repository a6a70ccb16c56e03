name: Build and test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Tests, lint and wheel
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Tests and wheel
        if: runner.os != 'Linux'
        run: |
          python -m pip install --constraint constraints.txt --editable ".[test]"
          python -m pytest -q -n auto
          python packaging/check_wheel.py

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library as new as its builder's, so an older release builds it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Qt's system libraries
        if: runner.os == 'Linux'
        run: sh scripts/system_libraries.sh
      - name: Build the bundle and try it
        run: python packaging/build_bundle.py
      - uses: actions/upload-artifact@v4
        with:
          name: curvefit-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
