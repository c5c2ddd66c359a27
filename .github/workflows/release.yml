# Publishes a tag such as v1.2.3 to PyPI and npm. It has never run: see "Releasing" in CONTRIBUTING.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: make check test-install
      - name: Check that the tag is the package's version
        run: test "$(.venv/bin/pywebmcp --version)" = "pywebmcp ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release/
          if-no-files-found: error

  # Only these jobs can publish, and they run none of the project's code.
  pypi:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - run: rm release/*.tgz
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: release

  npm:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      # Provenance needs a `repository` in package.json.
      - run: npm publish ./release/*.tgz --provenance=false
