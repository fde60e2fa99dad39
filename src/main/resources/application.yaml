server:
  address: 127.0.0.1

spring:
  application.name: saltbatch
  main.banner-mode: "off"
  lifecycle.timeout-per-shutdown-phase: 5s
  jackson.property-naming-strategy: SNAKE_CASE
  flyway.connect-retries: 5
  # Unused, and each costs time at every start.
  autoconfigure.exclude:
    - org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
    - org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration
    - org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration
    - org.springframework.boot.security.oauth2.server.resource.autoconfigure.reactive.ReactiveOAuth2ResourceServerAutoConfiguration
  sql.init.mode: never
  # Only a calendar's form has parts, and they are read once the caller is known. A file in UTF-16 has twice its size.
  webflux.multipart: {max-disk-usage-per-part: 20MB, max-parts: 15000}
  # A long chore must not keep the watch on the embedded database waiting.
  task.scheduling.pool.size: 2
  jpa:
    # Bean Validation is for requests. No entity has a constraint.
    properties.jakarta.persistence.validation.mode: none
    properties.hibernate:
      xml_mapping_enabled: false
      criteria.plan_cache_enabled: true
  datasource.hikari:
    # Schema.VERSION. The database refuses the writes of a session that knows an older schema.
    connection-init-sql: SET saltbatch.schema = 17
    maximum-pool-size: 18
    minimum-idle: 2
    # Without the database, callers get their 503 this soon.
    connection-timeout: 2000
    validation-timeout: 1000
    data-source-properties:
      ApplicationName: saltbatch
      # Of several hosts in the URL, only the primary is used. One that does not answer is soon passed over.
      targetServerType: primary
      hostRecheckSeconds: 2
      connectTimeout: 2
      sslResponseTimeout: 2000
      loginTimeout: 10
      socketTimeout: 60
      tcpKeepAlive: true
      # The server's detail text repeats the values of a refused row.
      logServerErrorDetail: false

management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState,db
    group.serving.include: readinessState
    group.liveness.include: livenessState,vitals
  health.diskspace.enabled: false
  metrics.enable.http.client: false
  # Above the number of our routes.
  metrics.web.server.max-uri-tags: 300
  metrics.data.repository.autotime.enabled: false

logging.level:
  root: warn
  dev.saltbatch: info
  org.springframework.boot.reactor.netty: info
  com.zaxxer.hikari: error
  reactor.netty: error
  org.springframework.boot.jdbc.health: error
  # These would log a failed statement with its values.
  org.hibernate: "off"
  org.springframework.transaction.support.TransactionTemplate: "off"
