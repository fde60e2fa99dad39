/** Brings what earlier releases stored into today's form, and stops a replica that is older than the schema. */
@NullMarked
package dev.saltbatch.upgrade;

import org.jspecify.annotations.NullMarked;
