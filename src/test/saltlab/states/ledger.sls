{% do salt['lab.work'](**pillar['work']) %}
worked:
  test.succeed_without_changes
