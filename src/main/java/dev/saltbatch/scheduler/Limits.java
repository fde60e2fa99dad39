package dev.saltbatch.scheduler;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What one request may hold.
 *
 * @param requestBytes a request is held in memory whole, several times over while it is parsed
 * @param listNames each name is a row and lives in the owner's memory
 */
@ConfigurationProperties("saltbatch.limits")
public record Limits(
        @DefaultValue("16777216") int requestBytes,
        @DefaultValue("200000") int listNames,
        @DefaultValue("100") int nesting) {}
