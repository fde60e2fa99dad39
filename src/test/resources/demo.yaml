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
