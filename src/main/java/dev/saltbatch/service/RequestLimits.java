package dev.saltbatch.service;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What callers may ask for.
 *
 * @param requestBytes a request is held in memory whole, several times over while it is parsed
 * @param listNames each name is a row and lives in the owner's memory
 * @param unfinishedBatches on one master; its owner holds them all in memory
 */
@ConfigurationProperties("saltbatch.limits")
public record RequestLimits(
        @DefaultValue("16777216") int requestBytes,
        @DefaultValue("200000") int listNames,
        @DefaultValue("100") int nesting,
        @DefaultValue("1000") int unfinishedBatches) {}
