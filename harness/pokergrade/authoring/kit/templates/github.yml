# Checks your work on every push. The run's page shows the score, and offers the full report.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install pokergrade
        run: |
          pip install --quiet @{install}
      - name: Check
        run: |
          pokergrade check --rubric @{rubric} --html "$RUNNER_TEMP/report.html"
      - name: Upload the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: ${{ runner.temp }}/report.html
