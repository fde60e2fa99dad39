package dev.saltbatch.security;

/** An operator does everything; a viewer sees progress, but no arguments or returns. */
enum Role {
    OPERATOR,
    VIEWER
}
