name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: All checks (Debian 12)
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  ubuntu:
    name: Ubuntu with PoCL
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: ./run test
      - run: ./run

  macos:
    name: macOS with PoCL
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # These runners have no device of Apple's, and Apple's framework loads no other driver.
      - name: Install PoCL and a loader for it
        run: |
          brew install pocl opencl-icd-loader
          loader=$(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib
          echo "CMAKE_ARGS=-DOpenCL_LIBRARY=$loader" >>"$GITHUB_ENV"
          echo "OCL_ICD_VENDORS=$(brew --prefix pocl)/etc/OpenCL/vendors" >>"$GITHUB_ENV"
      - run: ./run test
      - run: ./run
