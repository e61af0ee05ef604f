# Builds the three downloads from a tag, tries each on its own system, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        system: [linux, windows, macos]
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names the game's version
        run: test "$GITHUB_REF_NAME" = "v$(python3 -c 'import game; print(game.VERSION)')"
      - uses: mamba-org/setup-micromamba@v2
      - if: matrix.system == 'windows'
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends wine wine64
      - run: python3 packaging/build.py ${{ matrix.system }} --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*.zip

  try:
    needs: build
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, command: drillyard }
          - { system: windows, runner: windows-2022, command: drillyard.com }
          - { system: macos, runner: macos-15, command: drillyard }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.system }}
      - run: unzip -q Drillyard-*.zip -d "a folder"
      - name: Train a squad, fight with it, and draw every screen
        run: |
          drillyard="a folder/Drillyard/${{ matrix.command }}"
          "$drillyard" train flag --seconds 60 --out scouts.json
          "$drillyard" battle scouts.json rookies
          "$drillyard" screens --out pictures

  draft:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
