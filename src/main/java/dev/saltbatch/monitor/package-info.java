/** Asks Prometheus and Alertmanager about gates, and sets silences. */
@NullMarked
package dev.saltbatch.monitor;

import org.jspecify.annotations.NullMarked;
