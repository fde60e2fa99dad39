package dev.saltbatch.security;

import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;

/**
 * An operator does everything. An auditor reads all that an operator reads, and changes nothing. A viewer sees progress, but
 * no arguments or returns. A launcher is a viewer that may launch some templates.
 */
enum Role {
    OPERATOR,
    LAUNCHER,
    AUDITOR,
    VIEWER;

    static Authentication signIn(Account account) {
        Role role =
                account.operator() ? OPERATOR : account.isLauncher() ? LAUNCHER : account.auditor() ? AUDITOR : VIEWER;
        return UsernamePasswordAuthenticationToken.authenticated(
                account, null, AuthorityUtils.createAuthorityList("ROLE_" + role.name()));
    }
}
