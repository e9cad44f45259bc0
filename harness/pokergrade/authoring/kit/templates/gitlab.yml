# Checks your work on every push. The pipeline's Tests tab shows each criterion, and the job's
# artifacts hold the full report.
check:
  image: @{image}
  timeout: 20m
  interruptible: true
  script:
    - |
      pip install --quiet @{install}
    - |
      pokergrade check --rubric @{rubric} --html report.html --junit report.xml
  artifacts:
    when: always
    paths:
      - report.html
    reports:
      junit: report.xml
