saltbatch.data-dir: /var/lib/saltbatch
