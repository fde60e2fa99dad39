kind: calendar
name: nights
zone: UTC
allow: [{from: "22:00", to: "04:00"}]
---
kind: template
name: greet
description: Say hello on the web servers, a canary first
parameters:
  who: {type: string, pattern: '[A-Za-z]+', default: world}
request:
  name: greet ${params.who}
  tgt: web*
  batch: [1, 2]
  fun: cmd.run
  arg: ['sleep 2 && echo hello ${params.who}']
---
kind: schedule
name: greetings
template: greet
cron: '*/15 * * * *'
zone: UTC
---
kind: template
name: tiers
description: Migrate on one database host, roll the web servers, and say hello on all. A failure rolls it back.
parameters:
  version: {type: integer, minimum: 2, default: 2}
request:
  name: release ${params.version}
  on_failure: rollback
  fun: grains.setval
  phases:
    - name: migrate
      tgt: db*
      subset: 1
      batch: 1
      arg: [schema, '${params.version}']
      rollback: [{fun: grains.setval, arg: [schema, 1]}]
    - name: app
      tgt: web*
      batch: [1, 2]
      arg: [release, '${params.version}']
      wait_after: 5
      rollback: [{fun: grains.setval, arg: [release, 1]}]
    - name: greet
      tgt: '*-0[1-5]'
      batch: 50%
      fun: cmd.run
      arg: ['sleep 1 && echo hello']
