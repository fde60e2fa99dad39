openapi: 3.1.0
info:
  title: Saltbatch
  version: v1
  description: Runs a Salt job across a fleet through a sliding window. Durations are seconds.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{token: []}]
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    problem:
      description: An RFC 9457 problem. Its detail names the field, the value and the remedy.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  requestBodies:
    submit:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/BatchRequest"}
          example: {tgt: "*", fun: cmd.run, arg: [uptime], batch: "2"}
    preview:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/BatchRequest"}
    change:
      required: true
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              batch: {type: [integer, string]}
              batch_delay: {type: number}
              batch_wait: {type: number}
              max_failures: {type: [integer, string]}
              not_after: {type: string, format: date-time}
              comment: {type: string}
    changeByPost: {$ref: "#/components/requestBodies/change"}
    retry:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              states: {type: array, items: {type: string, enum: [failed, down, skipped, timed_out, succeeded]}}
              from_step: {type: [string, integer], description: "A step's name or number, or failed."}
              not_before: {type: string, format: date-time}
              not_after: {type: string, format: date-time}
              calendar: {type: string, description: Another calendar. An empty text means none.}
              like: {type: string, description: Only the minions that ended as this one did.}
              comment: {type: string}
              credentials: {$ref: "#/components/schemas/Credentials"}
    resume:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              credentials: {$ref: "#/components/schemas/Credentials"}
              pause_id: {type: string, description: Resume only if the batch is still at this pause.}
              comment: {type: string}
    rollback:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              states: {type: array, items: {type: string, enum: [succeeded, failed, timed_out]}}
              comment: {type: string}
              credentials: {$ref: "#/components/schemas/Credentials"}
    approve:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              pause_id: {type: string, description: Only if the batch is still at this pause.}
              comment: {type: string}
    refuse: {$ref: "#/components/requestBodies/approve"}
    launch:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              parameters: {type: object}
              limit_to: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
              not_before: {type: string, format: date-time}
              comment: {type: string}
              version: {type: integer, description: Only if this is still the template's version.}
    previewLaunch: {$ref: "#/components/requestBodies/launch"}
    putTemplate:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [request]
            properties:
              description: {type: string}
              parameters: {type: object, description: A JSON Schema for each.}
              request: {type: object, description: A batch's fields.}
              launcher_roles: {type: array, items: {type: string}}
              version: {type: integer, description: Store it only if this is still the stored version.}
    putSchedule:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [template, cron, zone]
            properties:
              description: {type: string}
              template: {type: string}
              parameters: {type: object}
              cron: {type: string}
              zone: {type: string}
              enabled: {type: boolean}
              catch_up: {type: number}
              version: {type: integer, description: Store it only if this is still the stored version.}
    apply:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [documents]
            additionalProperties: false
            properties:
              documents: {type: array, items: {type: object}, description: Each has kind and name.}
              dry_run: {type: boolean}
    freeze: {$ref: "#/components/requestBodies/pause"}
    putCalendar:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [zone]
            properties:
              zone: {type: string}
              description: {type: string}
              allow:
                type: array
                items: {type: object, properties: {days: {type: array, items: {type: string}}, from: {type: string}, to: {type: string}}}
              deny:
                type: array
                items: {type: object, properties: {from: {type: string}, to: {type: string}, comment: {type: string}}}
              ical: {type: string, description: An iCalendar file whose events are windows.}
              summary: {type: string, description: Only the events of this title.}
              version: {type: integer, description: Store it only if this is still the stored version.}
    pause:
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Comment"}
    cancel: {$ref: "#/components/requestBodies/pause"}
  schemas:
    Problem:
      type: object
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        field: {type: string}
    Comment:
      type: object
      additionalProperties: false
      properties:
        comment: {type: string, description: "Why, for the history."}
    Credentials:
      type: object
      description: For a batch from the gateway, those of its Salt user.
      required: [username, password, eauth]
      additionalProperties: false
      properties:
        username: {type: string}
        password: {type: string, format: password}
        eauth: {type: string}
    Step:
      type: object
      required: [fun]
      additionalProperties: false
      properties:
        fun: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
        arg: {oneOf: [{type: array, items: {}}, {type: string}]}
        kwarg: {type: object}
        job_timeout: {type: number}
        retries: {type: integer}
        retry_delay: {type: number}
        restarts: {type: [boolean, string], description: "true, machine or process."}
        expect: {description: "The return must equal this or, for a map, hold these entries."}
        restart_timeout: {type: number}
        name: {type: string}
        run_on: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
        run_on_limit: {type: integer}
        onlyif: {oneOf: [{type: string}, {type: object}]}
        unless: {oneOf: [{type: string}, {type: object}]}
        judge: {type: string, enum: [auto, retcode]}
    BatchRequest:
      type: object
      required: [tgt, batch]
      additionalProperties: false
      properties:
        tgt: {oneOf: [{type: string}, {type: array, items: {type: string}}], description: Any Salt target. A list is an array or a comma-separated string.}
        tgt_type: {type: string, description: "glob, or list if tgt is an array."}
        expr_form: {type: string, description: Salt's older name for tgt_type.}
        delimiter: {type: string, description: Separates nested keys in a grain or pillar target.}
        fun: {oneOf: [{type: string}, {type: array, items: {type: string}}], description: The Salt function.}
        arg: {oneOf: [{type: array, items: {}}, {type: string}], description: Its arguments.}
        kwarg: {type: object, description: Its keyword arguments.}
        batch: {oneOf: [{type: integer}, {type: string}, {type: array, items: {type: [integer, string]}}], description: 'The window: a count, or a share such as "10%". A list gives stages first.'}
        batch_delay: {type: number, description: "Wait after a slot frees, to gather more returns. Unless given, 1."}
        batch_wait: {type: number, description: "Each freed slot rests this long. Unless given, 0."}
        batch_presence_ping_timeout: {type: number, description: Longest wait for presence answers.}
        timeout: {type: number, description: Wait before the first probe.}
        gather_job_timeout: {type: number, description: Wait for a probe's answers.}
        lost_after: {type: number, description: A minion that answers no probe for this long times out.}
        job_timeout: {type: number, description: A job that lasts longer is stopped.}
        late_minions: {type: string, enum: [skip, join], description: Whether a late answer to the ping still counts.}
        metadata: {type: object, description: "Comes back in returns, and in the start and done events."}
        ret: {type: string, description: Passed to Salt.}
        ret_config: {type: string, description: Passed to Salt.}
        ret_kwargs: {type: object, description: Passed to Salt.}
        module_executors: {type: array, items: {type: string}, description: Passed to Salt.}
        executor_opts: {type: object, description: Passed to Salt.}
        master: {type: string, description: Which master runs it.}
        name: {type: string, description: A label for people.}
        limit_to: {oneOf: [{type: string}, {type: array, items: {type: string}}], description: Only these of the target's minions. A name that the target lacks is down.}
        count_as_down: {oneOf: [{type: string}, {type: array, items: {type: string}}], description: "Minions that are down for this batch, whatever they answer."}
        judge: {type: string, enum: [auto, retcode], description: "With retcode, Salt's retcode alone says whether a job failed."}
        rescue: {type: array, items: {$ref: "#/components/schemas/Step"}, description: Steps after a failed step.}
        always: {type: array, items: {$ref: "#/components/schemas/Step"}, description: Steps after either outcome.}
        rollback: {type: array, items: {$ref: "#/components/schemas/Step"}, description: Steps that undo.}
        run_on_limit: {type: integer, description: "The most jobs at a time on one executor. Unless given, 1."}
        from_step: {oneOf: [{type: string}, {type: integer}, {type: object}], description: "The step to begin at, or one for each minion."}
        calendar: {type: string, description: Start minions only in this calendar's windows.}
        reserve: {type: number, description: How much of a window a minion needs.}
        gates: {type: array, items: {type: object}, description: "Each has monitor, and query with max, min or empty, or matchers."}
        gate_interval: {type: number, description: "How often the gates are asked. Unless given, 30."}
        gate_timeout: {type: number, description: "Gates that do not pass for this long trip on_failure. Unless given, 900."}
        stage_wait: {type: number, description: "How long to watch after each stage, the last one too."}
        silence: {type: object, description: "The monitor and the matchers of a silence for each minion at work."}
        approval: {type: boolean, description: Wait for a second person's approval.}
        start_by: {type: string, format: date-time, description: Do not begin at all if the ping has not ended by then.}
        approve_stages: {type: boolean, description: Pause after each stage until resumed.}
        transport: {type: string, enum: [minion, ssh, both], description: "Whom the target names: minions, hosts of the salt-ssh roster, or both. Unless given, minion."}
        waves: {type: boolean, description: Refill only when the window is empty.}
        max_failures: {type: [integer, string], description: Trips when more minions fail or time out.}
        failhard: {type: boolean, description: The same as max_failures 0.}
        on_failure: {type: string, enum: [stop, pause, rollback], description: What follows when max_failures trips.}
        strict_failures: {type: boolean, description: At most max_failures + 1 minions can ever fail.}
        order: {type: string, enum: [name, given, shuffle, slowest_first], description: The order in which minions start.}
        subset: {type: [integer, string], description: Only this many of those that answered.}
        group_by: {type: string, description: "A grain, such as rack or site:row."}
        group_limit: {type: [integer, string], description: Most minions of one group at a time.}
        groups_in_turn: {type: boolean, description: One group after another.}
        group_order: {type: array, items: {type: string}, description: "These groups in turn, in this order, and the others first."}
        max_down: {type: [integer, string], description: "With more minions down than this, nobody starts."}
        exclusive: {type: boolean, description: "Wait while another batch holds a slot on the minion. Unless given, true."}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}, description: "In place of fun: jobs in one slot."}
        retries: {type: integer, description: "Run again after a failed return. Unless given, 0."}
        retry_delay: {type: number, description: "Wait before running again. Unless given, 5."}
        restarts: {type: [boolean, string], description: "The job succeeds once the minion is back. With machine only a new boot counts, and with process a new process. true chooses by the function."}
        expect: {description: "The return must equal this or, for a map, hold these entries."}
        dry_run: {type: boolean, description: "Run the state runs with test=True, and leave every other step out."}
        restart_timeout: {type: number, description: "How long a restart may take. Unless given, 900."}
        not_before: {type: string, format: date-time, description: Start then.}
        not_after: {type: string, format: date-time, description: Start no minion after that.}
