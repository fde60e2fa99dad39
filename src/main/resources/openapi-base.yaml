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
  schemas:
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
        batch: {type: [integer, string], description: 'The window: a count, or a share such as "10%".'}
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
