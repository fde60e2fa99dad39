package dev.saltbatch.security;

import org.springframework.security.core.Authentication;

/** An operator does everything; a viewer sees progress, but no arguments or returns. */
public enum Role {
    OPERATOR,
    VIEWER;

    String authority() {
        return "ROLE_" + name();
    }

    public boolean isHeldBy(Authentication caller) {
        return caller.getAuthorities().stream().anyMatch(granted -> authority().equals(granted.getAuthority()));
    }
}
