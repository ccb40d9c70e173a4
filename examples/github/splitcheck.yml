# Copy to .github/workflows/. It runs tests that call splitcheck.check: briefly and repeatably on
# each change, and at length with a new seed each night. Keep the wheel in your repository's vendor/.
name: splitcheck

on:
  pull_request:
  push:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      SPLITCHECK_BUDGET: ${{ github.event_name == 'schedule' && '10m' || '5s' }}
      SPLITCHECK_SEED: ${{ github.event_name == 'schedule' && 'random' || '1' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # For Node: npm install --no-save vendor/splitcheck-*.tgz, then node --test.
      - run: pip install pytest vendor/splitcheck-*.whl
      - run: pytest
      - name: Keep the failing cases
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: splitcheck-cases
          path: splitcheck-out
