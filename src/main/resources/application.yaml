server:
  address: 127.0.0.1

spring:
  application.name: saltbatch
  main.banner-mode: "off"
  lifecycle.timeout-per-shutdown-phase: 5s
  jackson.property-naming-strategy: SNAKE_CASE
  flyway.connect-retries: 5
  jpa:
    open-in-view: false
    properties.hibernate:
      boot.allow_jdbc_metadata_access: false
    database-platform: org.hibernate.dialect.PostgreSQLDialect
  datasource.hikari:
    maximum-pool-size: 12
    minimum-idle: 2
    # Without the database, callers get their 503 this soon.
    connection-timeout: 2000
    validation-timeout: 1000
    data-source-properties:
      ApplicationName: saltbatch
      socketTimeout: 60
      tcpKeepAlive: true
      # The server's detail text repeats the values of a refused row.
      logServerErrorDetail: false

management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState,db
  health.diskspace.enabled: false
  metrics.enable.http.client: false

springdoc:
  default-produces-media-type: application/json
  api-docs.enabled: true
  swagger-ui.enabled: true
  swagger-ui.disable-swagger-default-url: true
  writer-with-order-by-keys: true

logging.level:
  root: warn
  dev.saltbatch: info
  org.springframework.boot.reactor.netty: info
  org.springdoc: error
  com.zaxxer.hikari: error
  org.hibernate.orm.deprecation: error
  org.hibernate.orm.jdbc.error: "off"
  reactor.netty: error
  org.springframework.boot.jdbc.health: error
  # It would log a failed statement's exception unredacted.
  org.springframework.transaction.support.TransactionTemplate: "off"
