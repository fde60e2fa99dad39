# For the service inside a test's JVM, where springdoc is on the class path. ApiTest turns it on.
springdoc:
  api-docs: {enabled: false, path: /v3/api-docs/generated}
  default-produces-media-type: application/json
  writer-with-order-by-keys: true
logging.level.org.springdoc: error
