# The service's settings. They win over master.yaml, which saltbatch init writes into this folder.
# /usr/share/doc/saltbatch/docs/reference/settings.md lists them. After a change, run: systemctl restart saltbatch

#server.address: 127.0.0.1
#server.port: 8080
#saltbatch.return-retention: 30d
