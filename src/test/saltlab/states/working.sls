this-state-works:
  test.succeed_with_changes
