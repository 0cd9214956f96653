# Builds and tests the programs, the wheels and the page. For a tag, it drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The first in which libc++ prints floating point.
  MACOSX_DEPLOYMENT_TARGET: "13.3"

jobs:
  # Only Debian knows a mirror of its own, so it fetches the libraries' sources for the others.
  sources:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends cmake
      - run: cmake -DPIRKIT_DOWNLOADS=build/sources -P cmake/from_source/Download.cmake
      - uses: actions/upload-artifact@v4
        with: { name: sources, path: build/sources }

  programs:
    strategy:
      fail-fast: false
      matrix:
        platform: [native, arm64, windows]
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: tools/dev ${{ matrix.platform }} --test
      - run: tools/dev ${{ matrix.platform }} --package
      - uses: actions/upload-artifact@v4
        with: { name: "dist-${{ matrix.platform }}", path: dist, if-no-files-found: error }

  programs-for-macos:
    needs: sources
    runs-on: macos-15
    env:
      PIRKIT_DOWNLOADS: ${{ github.workspace }}/build/sources
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: sources, path: build/sources }
      - run: brew install --quiet coreutils # The tests use its `timeout`.
      - run: tools/dev native --test
      - run: tools/dev native --package
      - uses: actions/upload-artifact@v4
        with: { name: dist-macos, path: dist, if-no-files-found: error }

  wheels:
    needs: sources
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2022]
    runs-on: ${{ matrix.runner }}
    env:
      PIRKIT_DOWNLOADS: ${{ github.workspace }}/build/sources
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: sources, path: build/sources }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pipx run cibuildwheel==3.4.1 --output-dir dist
      - uses: actions/upload-artifact@v4
        with: { name: "dist-wheels-${{ matrix.runner }}", path: dist, if-no-files-found: error }

  page:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/dev web --build-only
      - run: mkdir dist && tar -C build -czf dist/pirkit-web.tar.gz web
      - uses: actions/upload-artifact@v4
        with: { name: dist-page, path: dist, if-no-files-found: error }

  draft:
    if: github.ref_type == 'tag'
    needs: [programs, programs-for-macos, wheels, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: dist-*, merge-multiple: true, path: dist }
      - run: (cd dist && sha256sum -- *) > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
