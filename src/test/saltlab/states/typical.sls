{#- A server's usual highstate, inside the minion's own cache folder: 12 services with 10 states each. #}
{%- set root = opts['cachedir'] ~ '/typical' %}
{%- set services = {
  'nginx': ['nginx.conf', 'mime.types', 'sites-available/default', 'conf.d/gzip.conf'],
  'postfix': ['main.cf', 'master.cf', 'aliases', 'sasl/smtpd.conf'],
  'openssh': ['sshd_config', 'ssh_config', 'banner', 'moduli'],
  'chrony': ['chrony.conf', 'chrony.keys', 'sources.d/pool.sources', 'conf.d/leap.conf'],
  'rsyslog': ['rsyslog.conf', 'rsyslog.d/20-forward.conf', 'rsyslog.d/50-default.conf', 'tls/ca.pem'],
  'haproxy': ['haproxy.cfg', 'errors/503.http', 'maps/hosts.map', 'dhparam.pem'],
  'node_exporter': ['web.yml', 'defaults', 'textfile/role.prom', 'collectors.list'],
  'auditd': ['auditd.conf', 'rules.d/10-base.rules', 'rules.d/30-stig.rules', 'plugins.d/syslog.conf'],
  'fail2ban': ['jail.local', 'filter.d/portal.conf', 'action.d/notify.conf', 'paths.local'],
  'redis': ['redis.conf', 'sentinel.conf', 'users.acl', 'limits.conf'],
  'postgresql': ['postgresql.conf', 'pg_hba.conf', 'pg_ident.conf', 'conf.d/tuning.conf'],
  'webapp': ['application.yaml', 'logback.xml', 'jvm.options', 'release.env'],
} %}
{%- for service, files in services.items() %}
{{ service }}-folder:
  file.directory: [{name: {{ root }}/etc/{{ service }}}, {makedirs: true}]
{%- for file in files %}
{{ root }}/etc/{{ service }}/{{ file }}:
  file.managed:
    - makedirs: true
    - contents: ["# {{ service }} on {{ grains['id'] }}", "workers {{ loop.index }}"]
{%- endfor %}
{{ service }}-current:
  file.symlink: [{name: {{ root }}/{{ service }}}, {target: {{ root }}/etc/{{ service }}}]
{{ service }}-old-settings:
  file.absent: [{name: {{ root }}/etc/{{ service }}.dpkg-old}]
{{ service }}-release:
  file.managed:
    - name: {{ root }}/etc/{{ service }}/release
    - contents: "{{ pillar.get('release', 1) if loop.index is divisibleby 4 else 1 }}"
{{ service }}-initialised:
  cmd.run: [{name: touch {{ root }}/{{ service }}.ready}, {creates: {{ root }}/{{ service }}.ready}]
{{ service }}-reload:
  cmd.run: [{name: echo {{ service }} reloaded}, {onchanges: [{file: {{ service }}-release}]}]
{%- endfor %}
