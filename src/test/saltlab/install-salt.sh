#!/bin/sh
# Runs inside CleanMachine. It installs the Salt in /opt/venv as Salt's packages would: with the user salt, units and salt-pip.
set -eu
onedir=/opt/saltstack/salt
printf '%s\n' /opt/venv/lib/python3.11/site-packages "$onedir/extras-3.11" >/usr/lib/python3/dist-packages/salt.pth
for program in salt salt-api salt-call salt-master salt-minion salt-run; do
    sed '1s|.*|#!/usr/bin/python3|' "/opt/venv/bin/$program" >"/usr/bin/$program"
done
cat >/usr/bin/salt-pip <<END
#!/usr/bin/python3
import pathlib, sys, salt.scripts
sys.RELENV = pathlib.Path("$onedir")
salt.scripts.salt_pip()
END
chmod +x /usr/bin/salt*

useradd --system --user-group --home-dir "$onedir" salt
install -d -o salt -g salt /etc/salt/pki/master /var/cache/salt /var/log/salt /run/salt "$onedir" "$onedir/extras-3.11"
install -d /etc/salt/master.d /etc/salt/minion.d /srv/salt
printf 'user: salt\ninterface: 127.0.0.1\nauto_accept: True\nworker_threads: 3\nenable_fqdns_grains: False\n' >/etc/salt/master
printf 'id: web-00\nmaster: 127.0.0.1\nacceptance_wait_time: 1\nenable_fqdns_grains: False\n' >/etc/salt/minion

for program in salt-api salt-master salt-minion; do
    printf '[Service]\nExecStart=/usr/bin/%s\nTimeoutStopSec=5\n' "$program" >"/etc/systemd/system/$program.service"
done
systemctl daemon-reload
systemctl start salt-master salt-minion
