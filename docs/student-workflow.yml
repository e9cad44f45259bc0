# Copy this to .github/workflows/check.yml in a student's repository, and put the pokergrade wheel
# in that repository's .pokergrade folder. It checks the work on every push.
name: Check

on: push

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .pokergrade/pokergrade-*.whl
      - run: pokergrade check --html "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: ${{ runner.temp }}/report.html
