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
          schema:
            type: object
            properties:
              title: {type: string}
              status: {type: integer}
              detail: {type: string}
              field: {type: string}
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
    changeByPost: {$ref: "#/components/requestBodies/change"}
    retry:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              states: {type: array, items: {type: string, enum: [failed, down, skipped, timed_out, succeeded]}}
              credentials: {$ref: "#/components/schemas/Credentials"}
    resume:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              credentials: {$ref: "#/components/schemas/Credentials"}
  schemas:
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
        fun: {type: [string, array]}
        arg: {type: [array, string]}
        kwarg: {type: object}
        job_timeout: {type: number}
        retries: {type: integer}
        retry_delay: {type: number}
        restarts: {type: boolean}
        restart_timeout: {type: number}
    BatchRequest:
      type: object
      required: [tgt, batch]
      additionalProperties: false
      properties:
        tgt: {type: [string, array], description: Any Salt target. A list is an array or a comma-separated string.}
        tgt_type: {type: string, description: "glob, or list if tgt is an array."}
        expr_form: {type: string, description: Salt's older name for tgt_type.}
        delimiter: {type: string, description: Separates nested keys in a grain or pillar target.}
        fun: {type: [string, array], description: The Salt function.}
        arg: {type: [array, string], description: Its arguments.}
        kwarg: {type: object, description: Its keyword arguments.}
        batch: {type: [integer, string, array], description: 'The window: a count, or a share such as "10%". A list gives stages first.'}
        batch_delay: {type: number, default: 1, description: "Wait after a slot frees, to gather more returns."}
        batch_wait: {type: number, default: 0, description: Each freed slot rests this long.}
        batch_presence_ping_timeout: {type: number, description: Longest wait for presence answers.}
        timeout: {type: number, default: 5, description: Wait before the first probe.}
        gather_job_timeout: {type: number, default: 10, description: Wait for a probe's answers.}
        lost_after: {type: number, default: 60, description: A minion that answers no probe for this long times out.}
        job_timeout: {type: number, description: A job that lasts longer is stopped.}
        late_minions: {type: string, enum: [skip, join], description: Whether a late answer to the ping still counts.}
        metadata: {type: object, description: "Comes back in returns, and in the start and done events."}
        ret: {type: string, description: Passed to Salt.}
        ret_config: {type: string, description: Passed to Salt.}
        ret_kwargs: {type: object, description: Passed to Salt.}
        module_executors: {type: array, items: {type: string}, description: Passed to Salt.}
        executor_opts: {type: object, description: Passed to Salt.}
        master: {type: string, default: default, description: Which master runs it.}
        name: {type: string, description: A label for people.}
        limit_to: {type: [array, string], description: Only these of the target's minions.}
        approve_stages: {type: boolean, default: false, description: Pause after each stage until resumed.}
        waves: {type: boolean, default: false, description: Refill only when the window is empty.}
        max_failures: {type: [integer, string], description: Trips when more minions fail or time out.}
        failhard: {type: boolean, default: false, description: The same as max_failures 0.}
        on_failure: {type: string, enum: [stop, pause], description: What follows when max_failures trips.}
        strict_failures: {type: boolean, default: false, description: At most max_failures + 1 minions can ever fail.}
        order: {type: string, enum: [name, given, shuffle, slowest_first], description: The order in which minions start.}
        subset: {type: [integer, string], description: Only this many of those that answered.}
        group_by: {type: string, description: "A grain, such as rack or site:row."}
        group_limit: {type: [integer, string], description: Most minions of one group at a time.}
        groups_in_turn: {type: boolean, default: false, description: One group after another.}
        exclusive: {type: boolean, default: true, description: Wait while another batch holds a slot on the minion.}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}, description: "In place of fun: jobs in one slot."}
        retries: {type: integer, default: 0, description: Run again after a failed return.}
        retry_delay: {type: number, default: 5, description: Wait before running again.}
        restarts: {type: boolean, default: false, description: The job succeeds when the minion answers as a new process.}
        restart_timeout: {type: number, default: 900, description: How long a restart may take.}
        not_before: {type: string, format: date-time, description: Start then.}
        not_after: {type: string, format: date-time, description: Start no minion after that.}
