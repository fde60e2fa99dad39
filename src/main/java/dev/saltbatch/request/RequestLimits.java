package dev.saltbatch.request;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What callers may ask for.
 *
 * @param requestBytes a request is held in memory whole, several times over while it is stored
 * @param listNames each name is a row and lives in the owner's memory
 * @param unfinishedBatches on one master; its owner holds them all in memory
 * @param values in one request; 0 for enough to hold two lists of names
 * @param bytesInFlight of all large requests together; 0 for one and a half of the largest
 */
@ConfigurationProperties("saltbatch.limits")
public record RequestLimits(
        @DefaultValue("16777216") int requestBytes,
        @DefaultValue("200000") int listNames,
        @DefaultValue("100") int nesting,
        @DefaultValue("1000") int unfinishedBatches,
        @DefaultValue("0") int values,
        @DefaultValue("0") long bytesInFlight) {
    public RequestLimits {
        values = values > 0 ? values : (int) Math.min(Integer.MAX_VALUE, 2L * listNames + 100_000);
        bytesInFlight = bytesInFlight > 0 ? bytesInFlight : Math.max(24 << 20, requestBytes * 3L / 2);
    }
}
