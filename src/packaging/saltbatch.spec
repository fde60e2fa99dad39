# The jars are packed as they are.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _binary_payload w1.gzdio

Name: saltbatch
Version: @version@
Release: 1
Summary: Rolls Salt jobs across a fleet through a sliding window
License: Apache-2.0
Group: System/Management
Packager: @maintainer@
AutoReqProv: no
Requires: (jre-25-headless or jre-21-headless or jre-17-headless)
Requires: util-linux
Requires(pre): /usr/sbin/useradd

%description
Saltbatch runs a Salt job through a sliding window, with canaries, failure
budgets, calendars and rollbacks. It sits outside the master and keeps each
batch in PostgreSQL, so a batch outlives restarts and runs nothing twice.

%install
cp -al %{staged}/. %{buildroot}
install -D -m 644 %{license_file} %{buildroot}/usr/share/licenses/saltbatch/LICENSE
install -d %{buildroot}/var/lib/saltbatch

%pre
getent passwd saltbatch >/dev/null ||
    useradd --system --user-group --no-create-home --home-dir /var/lib/saltbatch --shell /sbin/nologin saltbatch

%preun
if [ "$1" = 0 ]; then
    systemctl disable --now saltbatch.service 2>/dev/null || :
    rm -f /var/cache/saltbatch/classes-*
fi

%posttrans
saltbatch share-classes || :
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
    systemctl try-restart saltbatch.service || :
fi

# The archive of classes fits only one build of Java.
%transfiletriggerin -- /usr/lib/jvm /usr/lib64/jvm
cat >/dev/null
saltbatch share-classes || :

%files
%attr(750, root, saltbatch) %dir /etc/saltbatch
%config(noreplace) /etc/saltbatch/application.yaml
%config(noreplace) /etc/saltbatch/environment
/usr/bin/saltbatch
/usr/lib/saltbatch
/usr/lib/systemd/system/saltbatch.service
/usr/share/bash-completion/completions/saltbatch
%doc /usr/share/doc/saltbatch
%license /usr/share/licenses/saltbatch
/usr/share/man/man1/saltbatch.1.gz
%dir /var/cache/saltbatch
%attr(700, saltbatch, saltbatch) %dir /var/lib/saltbatch

%changelog
* %{changed} @maintainer@ - @version@-1
- See CHANGELOG.md for the changes and the upgrade steps.
