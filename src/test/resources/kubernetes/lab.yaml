# For a pod that the test runs itself. The test adds the addresses.
image: {repository: saltbatch}
listen: {address: 127.0.0.1}
javaOptions: -Xmx512m -XX:TieredStopAtLevel=1
database: {credentialsSecret: lab}
encryption: {key: {name: lab, key: key}, otherKeys: [{name: lab, key: key}]}
masters:
  default: {username: saltbatch, eauth: sharedsecret, password: {name: lab, key: lab}, ca: {name: lab, key: tls.crt}, settings: {max-running: 5}}
  far-east: {username: saltbatch, password: {name: lab, key: second}, ca: {name: lab, key: tls.crt}}
tokens:
  portal: {secret: {name: lab, key: token}, role: operator, functions: ["test.*"]}
  wall: {secret: {name: lab, key: viewer}}
gateway: {enabled: true, tlsSecret: lab}
settings: {saltbatch.limits.unfinished-batches: 10}
test: {target: "*[1]"}
