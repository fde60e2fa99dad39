first-try:
  test.fail_without_changes
second-try:
  test.succeed_with_changes:
    - onfail:
      - test: first-try
    - onfail_stop: False
